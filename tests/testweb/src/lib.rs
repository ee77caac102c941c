//! A simulated web on loopback: DNS, HTTPS and HTTP on free ports, so it needs neither root nor the internet.

mod dns;
mod http;
mod tls;

use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

pub use dns::Resolver;
pub use testsite::*;
use tokio::runtime::Runtime;

/// The range that sites live in.
pub const ALLOWED: &str = "127.77.0.0/16";
/// Outside [`ALLOWED`]: a connection here means that the address guard failed.
pub const CANARY: Ipv4Addr = Ipv4Addr::new(127, 99, 0, 1);
/// Inside [`ALLOWED`], with nothing listening.
const CLOSED: Ipv4Addr = Ipv4Addr::new(127, 77, 255, 254);
/// Sites take turns among this many addresses, each of which costs two descriptors.
const SHARED_ADDRESSES: usize = 32;

type Generator = Box<dyn Fn(&str) -> Option<Site> + Send + Sync>;

#[derive(Default)]
struct State {
    /// Set for a web too large to hold, which keeps no log and no certificates either.
    generator: OnceLock<Generator>,
    sites: RwLock<HashMap<String, Arc<Site>>>,
    log: Mutex<Vec<Request>>,
    connections: AtomicUsize,
    connections_by_address: Mutex<HashMap<IpAddr, usize>>,
    /// The name in each DNS query.
    queries: Mutex<Vec<String>>,
    query_count: AtomicUsize,
    /// The addresses of the sites that refuse TLS handshakes.
    tls_faults: RwLock<HashMap<IpAddr, Network>>,
    canary_hits: AtomicUsize,
    resolver: Mutex<Resolver>,
    /// The names that the resolver has answered for while it was well.
    resolved: Mutex<HashSet<String>>,
    lost_addresses: RwLock<Vec<IpAddr>>,
}

impl State {
    fn site(&self, host: &str) -> Option<Arc<Site>> {
        let sites = self.sites.read().unwrap();
        let wildcard = || sites.get(&format!("*.{}", host.split_once('.')?.1));
        sites.get(host).or_else(wildcard).cloned().or_else(|| self.generator.get()?(host).map(Arc::new))
    }
}

/// Serves from threads of its own until it is dropped. Sites may be replaced while it runs.
pub struct TestWeb {
    state: Arc<State>,
    runtime: Option<Runtime>,
    tls: tokio_rustls::TlsAcceptor,
    listening: Mutex<HashSet<IpAddr>>,
    folder: tempfile::TempDir,
    pub resolver: SocketAddr,
    pub https_port: u16,
    pub http_port: u16,
}

impl TestWeb {
    pub fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let state = Arc::new(State::default());
        let folder = tempfile::tempdir().unwrap();
        let (authority, tls) = tls::acceptor(state.clone());
        std::fs::write(folder.path().join("ca.pem"), authority).unwrap();

        let dns = UdpSocket::bind("127.0.0.1:0").unwrap();
        let resolver = dns.local_addr().unwrap();
        runtime.spawn(dns::serve(dns, state.clone()));

        // Every web holds its ports on the canary, so no two webs choose the same ones.
        let [https_port, http_port] = [(); 2].map(|()| {
            let canary = TcpListener::bind((CANARY, 0)).unwrap();
            let port = canary.local_addr().unwrap().port();
            runtime.spawn(http::count_canary_hits(canary, state.clone()));
            port
        });
        let listening = Mutex::default();
        Self { state, runtime: Some(runtime), tls, listening, folder, resolver, https_port, http_port }
    }

    pub fn with(sites: impl IntoIterator<Item = Site>) -> Self {
        let web = Self::start();
        sites.into_iter().for_each(|site| web.put(site));
        web
    }

    /// A web whose sites are made when they are asked for, each [`Site::at`] one of `addresses`.
    pub fn generating(
        addresses: impl IntoIterator<Item = Ipv4Addr>,
        site: impl Fn(&str) -> Option<Site> + Send + Sync + 'static,
    ) -> Self {
        let web = Self::start();
        web.state.generator.get_or_init(|| Box::new(site));
        addresses.into_iter().for_each(|address| web.listen(address));
        web
    }

    /// Adds a site, or replaces the one with its host. A replacement keeps the address, which clients may have cached.
    pub fn put(&self, mut site: Site) {
        let mut sites = self.state.sites.write().unwrap();
        let in_turn = Ipv4Addr::new(127, 77, 0, (sites.len() % SHARED_ADDRESSES + 1) as u8);
        let address = *site.address.get_or_insert(sites.get(&site.host).and_then(|old| old.address).unwrap_or(in_turn));
        self.listen(address);
        site.other_addresses.iter().for_each(|other| self.listen(*other));
        if matches!(site.network, Network::NoCertificate | Network::OnlyCbcCiphers) {
            self.state.tls_faults.write().unwrap().insert(address.into(), site.network);
        }
        if site.network == Network::OnlyIpv6Works {
            self.listen(Ipv6Addr::LOCALHOST);
        }
        sites.insert(site.host.clone(), Arc::new(site));
    }

    fn listen(&self, address: impl Into<IpAddr>) {
        let address = address.into();
        if self.listening.lock().unwrap().insert(address) {
            for (port, tls) in [(self.https_port, Some(self.tls.clone())), (self.http_port, None)] {
                let listener = TcpListener::bind((address, port)).unwrap();
                self.runtime.as_ref().unwrap().spawn(http::serve(listener, tls, self.state.clone()));
            }
        }
    }

    pub fn set_resolver(&self, resolver: Resolver) {
        *self.state.resolver.lock().unwrap() = resolver;
    }

    /// From now on, every new connection to these addresses, and to no others, is dropped.
    pub fn lose_addresses(&self, addresses: impl IntoIterator<Item = Ipv4Addr>) {
        *self.state.lost_addresses.write().unwrap() = addresses.into_iter().map(IpAddr::V4).collect();
    }

    pub fn ca_cert(&self) -> PathBuf {
        self.folder.path().join("ca.pem")
    }

    /// The flags that point a `skillcensus` command at this web, and nowhere else. Rate limits stay as they are.
    pub fn flags(&self) -> Vec<String> {
        vec![
            format!("--resolver={}", self.resolver),
            format!("--ca-cert={}", self.ca_cert().display()),
            format!("--allow-net={ALLOWED}"),
            format!("--https-port={}", self.https_port),
            format!("--http-port={}", self.http_port),
        ]
    }

    /// [`Self::flags`], with the rate limits lifted.
    pub fn unlimited_flags(&self) -> Vec<String> {
        [self.flags(), ["--rate=0", "--host-rate=0", "--ip-rate=0"].map(String::from).to_vec()].concat()
    }

    pub fn requests(&self) -> Vec<Request> {
        self.state.log.lock().unwrap().clone()
    }

    pub fn requests_to(&self, host: &str) -> Vec<Request> {
        self.state.log.lock().unwrap().iter().filter(|request| request.host == host).cloned().collect()
    }

    pub fn request_count(&self) -> usize {
        self.state.log.lock().unwrap().len()
    }

    /// TCP connections, whether or not a request followed.
    pub fn connections_to(&self, address: Ipv4Addr) -> usize {
        self.state.connections_by_address.lock().unwrap().get(&address.into()).copied().unwrap_or(0)
    }

    pub fn dns_query_count(&self) -> usize {
        self.state.query_count.load(Ordering::SeqCst)
    }

    pub fn dns_queries_for(&self, name: &str) -> usize {
        self.state.queries.lock().unwrap().iter().filter(|asked| *asked == name).count()
    }

    /// The resolver forgets its cache too.
    pub fn clear_log(&self) {
        self.state.resolved.lock().unwrap().clear();
        self.state.log.lock().unwrap().clear();
        self.state.queries.lock().unwrap().clear();
        self.state.connections_by_address.lock().unwrap().clear();
    }

    pub fn canary_hits(&self) -> usize {
        self.state.canary_hits.load(Ordering::SeqCst)
    }
}

impl Drop for TestWeb {
    fn drop(&mut self) {
        // A plain drop would panic inside an async test.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
