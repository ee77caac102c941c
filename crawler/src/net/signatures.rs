//! Remembers which certificate signatures have been verified.
//!
//! A scan meets the same few intermediates, and the same shared certificates, over and over. Only the arithmetic is
//! spared: dates, names and the handshake's own signature are checked on every connection.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustls::pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm};
use sha2::{Digest, Sha256};

/// When this many are known they are all forgotten, and the common ones are soon known again.
const MAX_REMEMBERED: usize = 4096;

type Algorithm = &'static dyn SignatureVerificationAlgorithm;

#[derive(Debug)]
struct Remembering {
    algorithm: Algorithm,
    verified: Mutex<HashSet<[u8; 32]>>,
}

/// The provider's algorithms for certificate chains, each with a memory.
#[allow(deprecated, reason = "only ring's signature algorithms are used here")]
pub(super) fn chain_algorithms() -> &'static [Algorithm] {
    static REMEMBERING: LazyLock<Vec<Remembering>> = LazyLock::new(|| {
        let all = rustls::crypto::ring::default_provider().signature_verification_algorithms.all;
        all.iter().map(|&algorithm| Remembering { algorithm, verified: Mutex::default() }).collect()
    });
    static ALGORITHMS: LazyLock<Vec<Algorithm>> =
        LazyLock::new(|| REMEMBERING.iter().map(|one| one as Algorithm).collect());
    &ALGORITHMS
}

impl SignatureVerificationAlgorithm for Remembering {
    fn verify_signature(&self, public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        // With its length before each part, no two triples are the same bytes.
        let add = |hasher: Sha256, part: &&[u8]| hasher.chain_update(part.len().to_le_bytes()).chain_update(part);
        let key: [u8; 32] = [public_key, message, signature].iter().fold(Sha256::new(), add).finalize().into();
        let verified = || self.verified.lock().unwrap_or_else(PoisonError::into_inner);
        if verified().contains(&key) {
            return Ok(());
        }
        self.algorithm.verify_signature(public_key, message, signature)?;
        let mut verified = verified();
        if verified.len() == MAX_REMEMBERED {
            verified.clear();
        }
        verified.insert(key);
        Ok(())
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm.public_key_alg_id()
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        self.algorithm.signature_alg_id()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rustls::pki_types::alg_id;

    use super::*;

    /// Accepts one triple, and counts how often it is asked.
    #[derive(Debug)]
    struct Counting(AtomicUsize);

    impl SignatureVerificationAlgorithm for Counting {
        fn verify_signature(
            &self,
            public_key: &[u8],
            message: &[u8],
            signature: &[u8],
        ) -> Result<(), InvalidSignature> {
            self.0.fetch_add(1, Ordering::SeqCst);
            ([public_key, message, signature] == [b"ab", b"cd", b"ef"]).then_some(()).ok_or(InvalidSignature)
        }

        fn public_key_alg_id(&self) -> AlgorithmIdentifier {
            alg_id::ED25519
        }

        fn signature_alg_id(&self) -> AlgorithmIdentifier {
            alg_id::ED25519
        }
    }

    #[test]
    fn only_the_very_same_success_is_remembered() {
        static COUNTING: Counting = Counting(AtomicUsize::new(0));
        let remembering = Remembering { algorithm: &COUNTING, verified: Mutex::default() };
        for _ in 0..2 {
            assert!(remembering.verify_signature(b"ab", b"cd", b"ef").is_ok());
            assert!(remembering.verify_signature(b"abc", b"d", b"ef").is_err());
            assert!(remembering.verify_signature(b"ab", b"cd", b"eg").is_err());
        }
        assert_eq!(COUNTING.0.load(Ordering::SeqCst), 5);
    }
}
