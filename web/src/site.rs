//! The operator's settings, and what all requests share.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use governor::Quota;
use ipnet::IpNet;
use skillcensus_crawler::model::Plan;
use skillcensus_crawler::store::read::Reader;
use skillcensus_crawler::store::{Store, StoreError};
use tokio::sync::Semaphore;
use url::Url;

use crate::checks::CheckLimits;
use crate::http::{Client, Limit};

const DOWNLOADS_AT_ONCE: usize = 6;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Where readers reach the site, for feeds, badges and citations. Without it, each request's `Host` is used.
    pub public_url: Option<Url>,
    /// Requests a second from one client; 0 lifts the limit.
    pub api_rate: u32,
    /// Checks an hour from one client; 0 lifts the limit.
    pub check_rate: u32,
    /// Peers whose `X-Forwarded-For` is believed.
    pub trusted_proxies: Vec<IpNet>,
    pub data_licence: Option<String>,
    /// A `mailto:` or web address at which site owners reach the operator.
    pub contact: Option<Url>,
    /// What an on-demand check probes for.
    pub plan: Plan,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            public_url: None,
            api_rate: 20,
            check_rate: 30,
            trusted_proxies: Vec::new(),
            data_licence: None,
            contact: None,
            plan: Plan::default(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Site(Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) store: Store,
    pub(crate) read: Reader,
    pub(crate) settings: Settings,
    pub(crate) is_simulated: bool,
    pub(crate) requests: Limit<Client>,
    pub(crate) checks: CheckLimits,
    pub(crate) download_turns: Arc<Semaphore>,
}

impl Site {
    pub(crate) async fn open(store: Store, settings: Settings) -> Result<Self, StoreError> {
        Ok(Self(Arc::new(Shared {
            is_simulated: store.is_simulated().await?,
            read: store.reader(),
            requests: Limit::new(settings.api_rate, Quota::per_second, "You are sending requests too quickly."),
            checks: CheckLimits::new(settings.check_rate),
            download_turns: Arc::new(Semaphore::new(DOWNLOADS_AT_ONCE)),
            store,
            settings,
        })))
    }

    pub(crate) async fn tidy_for_ever(&self) {
        loop {
            tokio::time::sleep(Duration::from_secs(30)).await;
            self.requests.forget_idle();
            self.checks.forget_idle();
        }
    }

    /// Without a final slash.
    pub(crate) fn public_url(&self) -> Option<&str> {
        self.settings.public_url.as_ref().map(|url| url.as_str().trim_end_matches('/'))
    }
}

impl Deref for Site {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}
