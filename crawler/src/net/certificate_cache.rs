//! Caches which certificate signatures have been verified.
//!
//! A scan meets the same few intermediates, and the same shared certificates, over and over. Only the arithmetic is
//! spared: dates, names and the handshake's own signature are checked on every connection.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex};

use rustls::pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm};
use sha2::{Digest, Sha256};

use crate::locked;

/// A full cache is emptied. The common signatures are soon back in it.
const CAPACITY: usize = 4096;

type ChainAlgorithm = &'static dyn SignatureVerificationAlgorithm;

#[derive(Debug)]
struct CachingVerifier {
    algorithm: ChainAlgorithm,
    verified: Mutex<HashSet<[u8; 32]>>,
}

/// The provider's algorithms for certificate chains, each with a cache.
#[allow(deprecated, reason = "only ring's signature algorithms are used here")]
pub(super) fn chain_algorithms() -> &'static [ChainAlgorithm] {
    static VERIFIERS: LazyLock<Vec<CachingVerifier>> = LazyLock::new(|| {
        let all = rustls::crypto::ring::default_provider().signature_verification_algorithms.all;
        all.iter().map(|&algorithm| CachingVerifier { algorithm, verified: Mutex::default() }).collect()
    });
    static ALGORITHMS: LazyLock<Vec<ChainAlgorithm>> =
        LazyLock::new(|| VERIFIERS.iter().map(|one| one as ChainAlgorithm).collect());
    &ALGORITHMS
}

impl SignatureVerificationAlgorithm for CachingVerifier {
    fn verify_signature(&self, public_key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        // With its length before each part, no two triples are the same bytes.
        let add = |hasher: Sha256, part: &&[u8]| hasher.chain_update(part.len().to_le_bytes()).chain_update(part);
        let key: [u8; 32] = [public_key, message, signature].iter().fold(Sha256::new(), add).finalize().into();
        let verified = || locked(&self.verified);
        if verified().contains(&key) {
            return Ok(());
        }
        self.algorithm.verify_signature(public_key, message, signature)?;
        let mut verified = verified();
        if verified.len() == CAPACITY {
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
    struct CountingVerifier(AtomicUsize);

    impl SignatureVerificationAlgorithm for CountingVerifier {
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
        static COUNTING: CountingVerifier = CountingVerifier(AtomicUsize::new(0));
        let verifier = CachingVerifier { algorithm: &COUNTING, verified: Mutex::default() };
        for _ in 0..2 {
            assert!(verifier.verify_signature(b"ab", b"cd", b"ef").is_ok());
            assert!(verifier.verify_signature(b"abc", b"d", b"ef").is_err());
            assert!(verifier.verify_signature(b"ab", b"cd", b"eg").is_err());
        }
        assert_eq!(COUNTING.0.load(Ordering::SeqCst), 5);
    }
}
