//! Tells our own faults from a site's failures.

use std::error::Error;
use std::io;
use std::io::ErrorKind;
use std::iter::successors;
use std::net::{IpAddr, Ipv4Addr, UdpSocket};

use rustls::AlertDescription;
use skillcensus_verify::model::{Failure, FailureKind};

/// Trouble on our side. It says nothing about the site, and must never be stored as a verdict.
///
/// The dashboard shows these messages, so they hold no address of ours.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("the DNS resolver {symptom}: mend it, lower --concurrency, or choose another with --resolver")]
    Resolver { symptom: &'static str },
    #[error(
        "this machine has no route to some or all of the internet, or its firewall forbids it: restore that, or \
         exclude a range that is blocked on purpose"
    )]
    NoRoute,
    #[error("this process has run out of file descriptors: raise `ulimit -n`, or lower --concurrency")]
    Descriptors,
    #[error("this machine has run out of local ports: lower --rate or --concurrency")]
    Ports,
}

/// Why a request ended without an answer.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum RequestError {
    Site(Failure),
    Local(Fault),
}

impl From<Failure> for RequestError {
    fn from(failure: Failure) -> Self {
        Self::Site(failure)
    }
}

impl From<Fault> for RequestError {
    fn from(fault: Fault) -> Self {
        Self::Local(fault)
    }
}

/// A site's failure is a value; only our own is an error.
pub(super) fn separate<T>(result: Result<T, RequestError>) -> Result<Result<T, Failure>, Fault> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(RequestError::Site(failure)) => Ok(Err(failure)),
        Err(RequestError::Local(fault)) => Err(fault),
    }
}

/// Names the cause of a failed exchange with `address`, in words that stay the same from week to week.
pub(super) fn diagnose(error: &(dyn Error + 'static), address: IpAddr, is_connecting: bool) -> RequestError {
    match find_cause(error, address, is_connecting) {
        RequestError::Site(failure) if is_connecting => failure.in_connecting().into(),
        error => error,
    }
}

/// Whether the server sent TLS alert 40, which does not say whose fault it is.
pub(super) fn is_handshake_failure(error: &(dyn Error + 'static)) -> bool {
    tls_error(error) == Some(&rustls::Error::AlertReceived(AlertDescription::HandshakeFailure))
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    // `io::Error::source` skips the error that it wraps, which is where a TLS error sits.
    successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        Some(io) => io.get_ref().map(|inner| inner as _),
        None => error.source(),
    })
}

fn tls_error<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a rustls::Error> {
    causes(error).find_map(|cause| cause.downcast_ref())
}

fn find_cause(error: &(dyn Error + 'static), address: IpAddr, is_connecting: bool) -> RequestError {
    if let Some(tls) = tls_error(error) {
        return tls_failure(tls, is_connecting).into();
    }
    let Some(io) = causes(error).filter_map(|cause| cause.downcast_ref::<io::Error>()).last() else {
        let cause = causes(error).last().unwrap_or(error);
        return FailureKind::ConnectionFailed.because(format!("the exchange failed: {cause}")).into();
    };
    let failed = |detail: &str| FailureKind::ConnectionFailed.because(detail).into();
    match io.kind() {
        _ if is_exhaustion(io) => Fault::Descriptors.into(),
        // Many machines have no IPv6. That hides a few sites, but is no reason to stop a scan.
        _ if address.is_ipv6() && !has_route(address) => FailureKind::ConnectionFailed
            .because("it has only IPv6 addresses, and we have no IPv6 route")
            .by_our_limit()
            .into(),
        ErrorKind::AddrNotAvailable | ErrorKind::AddrInUse => Fault::Ports.into(),
        // Each kind of missing route has an error number of its own, so the routing table is asked for all of them.
        _ if !has_route(address) => Fault::NoRoute.into(),
        ErrorKind::PermissionDenied if address.is_ipv4() => Fault::NoRoute.into(),
        ErrorKind::TimedOut => FailureKind::Timeout.because("the connection was not accepted in time").into(),
        ErrorKind::ConnectionRefused => failed("the connection was refused"),
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable => failed("its address cannot be reached"),
        _ if is_connecting => failed(
            "the server hung up during the TLS handshake, as some do when they lack a certificate for the name, or a cipher that we speak",
        ),
        _ => failed("the connection broke off before the answer was complete"),
    }
}

pub(super) fn no_shared_cipher() -> Failure {
    let detail = "it takes only ciphers or keys that we lack, which is our limit: we have no CBC ciphers, no RSA or DHE \
        key exchange, and no P-521";
    FailureKind::TlsFailed.because(detail).by_our_limit()
}

fn tls_failure(error: &rustls::Error, is_connecting: bool) -> Failure {
    use AlertDescription::{HandshakeFailure, InsufficientSecurity, ProtocolVersion, UnrecognisedName};
    use rustls::CertificateError::*;
    use rustls::Error::{AlertReceived, InvalidCertificate, PeerIncompatible};
    use rustls::PeerIncompatible::ServerDoesNotSupportTls12Or13;

    let theirs = |detail: &str| FailureKind::TlsFailed.because(detail);
    match error {
        // After the first handshake, this is how a server takes our refusal of a second.
        AlertReceived(HandshakeFailure) if !is_connecting => {
            theirs("it insists on renegotiating TLS, which we cannot do: that is our limit").by_our_limit()
        }
        AlertReceived(HandshakeFailure | UnrecognisedName) => {
            theirs("the server refused the TLS handshake, as a CDN does for a name that it has no certificate for")
        }
        AlertReceived(ProtocolVersion) | PeerIncompatible(ServerDoesNotSupportTls12Or13) => {
            theirs("it speaks neither TLS 1.2 nor 1.3, and today's clients refuse older versions")
        }
        AlertReceived(InsufficientSecurity) | PeerIncompatible(_) => no_shared_cipher(),
        InvalidCertificate(
            UnsupportedSignatureAlgorithmContext { .. } | UnsupportedSignatureAlgorithmForPublicKeyContext { .. },
        ) => theirs("its certificate is signed in a way that we cannot verify, which is our limit").by_our_limit(),
        InvalidCertificate(Expired | ExpiredContext { .. }) => theirs("the certificate has expired"),
        InvalidCertificate(NotValidYet | NotValidYetContext { .. }) => theirs("the certificate is not valid yet"),
        InvalidCertificate(NotValidForName | NotValidForNameContext { .. }) => {
            theirs("the certificate is for another name")
        }
        InvalidCertificate(UnknownIssuer) => theirs("the certificate's issuer is unknown, or its chain is incomplete"),
        InvalidCertificate(_) => theirs("the certificate is not valid"),
        other => theirs(&format!("the TLS handshake failed: {other}")),
    }
}

/// Asks the routing table. Connecting a UDP socket sends nothing.
pub(super) fn has_route(address: IpAddr) -> bool {
    let any = if address.is_ipv4() { "0.0.0.0:0" } else { "[::]:0" };
    UdpSocket::bind(any).and_then(|socket| socket.connect((address, 443))).is_ok()
}

/// Whether a socket can be opened at all. The resolver does not pass on why it could not.
pub(super) fn check_sockets() -> Result<(), Fault> {
    match UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)) {
        Err(error) if is_exhaustion(&error) => Err(Fault::Descriptors),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(Fault::Ports),
        _ => Ok(()),
    }
}

pub(super) fn is_exhaustion(error: &io::Error) -> bool {
    #[cfg(unix)]
    const CODES: [i32; 3] = [nix::libc::EMFILE, nix::libc::ENFILE, nix::libc::ENOBUFS];
    // WSAEMFILE and WSAENOBUFS.
    #[cfg(not(unix))]
    const CODES: [i32; 2] = [10024, 10055];
    error.raw_os_error().is_some_and(|code| CODES.contains(&code))
}

/// The usual soft limit, 256 or 1,024, is less than a scan needs.
pub(super) fn raise_descriptor_limit() {
    #[cfg(unix)]
    {
        use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, setrlimit};
        // macOS refuses more than this, whatever its hard limit says.
        let most = if cfg!(target_os = "macos") { 10_240 } else { 1 << 20 };
        if let Ok((soft, hard)) = getrlimit(RLIMIT_NOFILE) {
            let _ = setrlimit(RLIMIT_NOFILE, hard.min(most).max(soft), hard);
        }
    }
}

#[cfg(test)]
mod tests {
    use nix::libc;

    use super::*;

    fn diagnosis(code: i32) -> RequestError {
        diagnose(&io::Error::other(io::Error::from_raw_os_error(code)), Ipv4Addr::LOCALHOST.into(), false)
    }

    #[test]
    fn running_out_of_descriptors_or_ports_is_our_fault() {
        assert_eq!(diagnosis(libc::EMFILE), Fault::Descriptors.into());
        assert_eq!(diagnosis(libc::EADDRNOTAVAIL), Fault::Ports.into());
    }

    #[test]
    fn a_tls_alert_is_our_limit_only_where_other_clients_would_get_through() {
        use AlertDescription::*;
        for (alert, is_connecting, is_our_limit, words) in [
            (HandshakeFailure, true, false, "no certificate"),
            (UnrecognisedName, true, false, "no certificate"),
            (ProtocolVersion, true, false, "TLS 1.2"),
            (InsufficientSecurity, true, true, "DHE"),
            (HandshakeFailure, false, true, "renegotiating"),
        ] {
            let failure = tls_failure(&rustls::Error::AlertReceived(alert), is_connecting);
            assert!(failure.is_our_limit == is_our_limit && failure.detail.contains(words), "{failure:?}");
        }
    }

    #[test]
    fn an_unreachable_network_is_theirs_while_we_have_a_route() {
        let unreachable = FailureKind::ConnectionFailed.because("its address cannot be reached");
        assert_eq!(diagnosis(libc::ENETUNREACH), unreachable.into());
    }
}
