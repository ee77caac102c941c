//! The operator's settings, and what all requests share.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use ipnet::IpNet;
use skillcensus_crawler::scan::liveness::Liveness;
use skillcensus_crawler::store::read::Reader;
use skillcensus_crawler::store::{Store, StoreError};
use skillcensus_verify::model::Plan;
use tokio::sync::Mutex;
use url::Url;

use crate::downloads::{DownloadCache, Exporter};
use crate::limits::RequestLimits;
use crate::response_cache::ResponseCache;

#[derive(Clone, Debug)]
pub struct Settings {
    /// Whether strangers can reach the site. It then has no `/metrics`.
    pub faces_the_public: bool,
    /// Where readers reach the site, for feeds, badges and citations. Without it, each request's `Host` is used.
    pub public_url: Option<Url>,
    /// How many requests one client may send each second. Zero means no limit.
    pub api_rate: u32,
    /// How many checks one client may ask for each hour. Zero means no limit.
    pub check_rate: u32,
    /// The size of the download cache, in the temporary folder.
    pub download_cache_mib: u32,
    /// The size of the response cache, in memory. Zero turns it off.
    pub response_cache_mib: u32,
    /// Peers whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    pub data_licence: Option<String>,
    /// A `mailto:` or web address at which site owners reach the operator.
    pub contact: Option<Url>,
    /// How many members visitors may bring the long-tail list to. Zero means that they are not offered it.
    pub long_tail: u32,
    /// What an on-demand check probes for.
    pub plan: Plan,
    /// The loops of this process that `/healthz` answers for.
    pub liveness_probes: Vec<Liveness>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            faces_the_public: false,
            public_url: None,
            api_rate: 20,
            check_rate: 30,
            download_cache_mib: 2048,
            response_cache_mib: 16,
            trusted_proxies: Vec::new(),
            data_licence: None,
            contact: None,
            long_tail: 0,
            plan: Plan::default(),
            liveness_probes: Vec::new(),
        }
    }
}

/// What every request handler is given. A clone is another handle on the same state.
#[derive(Clone)]
pub(crate) struct App(Arc<AppState>);

pub(crate) struct AppState {
    pub(crate) store: Store,
    pub(crate) read: Reader,
    pub(crate) settings: Settings,
    pub(crate) is_simulated: bool,
    pub(crate) limits: RequestLimits,
    pub(crate) downloads: Arc<DownloadCache>,
    pub(crate) responses: ResponseCache,
    /// Held from looking for a check that is under way until a new one is queued.
    pub(crate) queueing: Mutex<()>,
}

impl App {
    pub(crate) async fn open(store: Store, settings: Settings) -> Result<Self, StoreError> {
        let exporter = Exporter { store: store.clone(), licence: settings.data_licence.clone() };
        Ok(Self(Arc::new(AppState {
            is_simulated: store.is_simulated().await?,
            read: store.reader(),
            limits: RequestLimits::new(settings.api_rate, settings.check_rate),
            downloads: DownloadCache::new(exporter, u64::from(settings.download_cache_mib) << 20),
            responses: ResponseCache::new(u64::from(settings.response_cache_mib) << 20),
            queueing: Mutex::default(),
            store,
            settings,
        })))
    }

    pub(crate) async fn run_maintenance(&self) {
        loop {
            tokio::time::sleep(Duration::from_secs(30)).await;
            self.limits.remove_idle();
            self.downloads.remove_stale().await;
            self.responses.remove_expired().await;
        }
    }

    /// The operator's public URL, without a final slash.
    pub(crate) fn public_url(&self) -> Option<&str> {
        self.settings.public_url.as_ref().map(|url| url.as_str().trim_end_matches('/'))
    }
}

impl Deref for App {
    type Target = AppState;

    fn deref(&self) -> &AppState {
        &self.0
    }
}
