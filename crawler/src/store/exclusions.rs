//! Sites and networks that have opted out.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use chrono::{DateTime, Utc};
use ipnet::{IpNet, Ipv4Net};
use sqlx::PgExecutor;

use super::{Result, Store, StoreError};
use crate::model::{Target, TargetError};
use crate::net::Exclusions;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exclusion {
    /// With everything below it.
    Domain(String),
    Range(IpNet),
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ExclusionError {
    #[error("not a domain or an address range: {0}")]
    Target(TargetError),
    #[error("not an address range: the prefix length is wrong")]
    Prefix,
}

impl FromStr for Exclusion {
    type Err = ExclusionError;

    /// Takes a range, an address, or the host of anything that is a target. A leading `*.` changes nothing.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let address = |text: &str| text.trim_matches(['[', ']']).parse::<IpAddr>().ok();
        let range = match text.split_once('/') {
            Some((start, _)) if address(start).is_some() => {
                text.parse::<IpNet>().map_err(|_| ExclusionError::Prefix)?
            }
            _ if let Some(address) = address(text) => address.into(),
            _ => {
                let target = Target::parse(text.trim_start_matches(['*', '.'])).map_err(ExclusionError::Target)?;
                let Some(address) = address(target.host()) else { return Ok(Self::Domain(target.host().to_owned())) };
                address.into()
            }
        };
        // Addresses are compared in their IPv4 form wherever they have one.
        let unmapped = match (range, range.addr().to_canonical()) {
            (IpNet::V6(_), IpAddr::V4(start)) => {
                range.prefix_len().checked_sub(96).and_then(|bits| Ipv4Net::new(start, bits).ok())
            }
            _ => None,
        };
        Ok(Self::Range(unmapped.map_or(range, IpNet::V4).trunc()))
    }
}

impl fmt::Display for Exclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Domain(domain) => f.pad(domain),
            Self::Range(range) => f.pad(&range.to_string()),
        }
    }
}

impl Exclusion {
    fn columns(&self) -> (Option<&str>, Option<IpNet>) {
        match self {
            Self::Domain(domain) => (Some(domain), None),
            Self::Range(range) => (None, Some(*range)),
        }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Excluded {
    pub exclusion: Exclusion,
    pub reason: Option<String>,
    pub added_at: DateTime<Utc>,
}

impl Store {
    /// Adds an exclusion, and returns how many stored targets that withholds anew.
    pub async fn exclude(&self, exclusion: &Exclusion, reason: Option<&str>) -> Result<u64> {
        let (domain, range) = exclusion.columns();
        let query =
            "INSERT INTO exclusions (domain, range, reason) VALUES ($1, $2::inet::cidr, $3) ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(domain).bind(range).bind(reason).execute(&self.pool).await?;
        self.withhold(exclusion, true).await
    }

    /// Lifts an exclusion, and returns how many targets are shown again; `None` if there was no such exclusion.
    pub async fn readmit(&self, exclusion: &Exclusion) -> Result<Option<u64>> {
        let (domain, range) = exclusion.columns();
        let query = sqlx::query("DELETE FROM exclusions WHERE domain = $1 OR range = $2").bind(domain).bind(range);
        if query.execute(&self.pool).await?.rows_affected() == 0 {
            return Ok(None);
        }
        Ok(Some(self.withhold(exclusion, false).await?))
    }

    /// Brings the targets that `exclusion` may concern into line with all the exclusions.
    async fn withhold(&self, exclusion: &Exclusion, withheld: bool) -> Result<u64> {
        let candidates: Vec<(i32, String)> = sqlx::query_as(
            "SELECT id, name FROM targets WHERE withheld <> $1 AND CASE WHEN $2::text IS NULL THEN tld = '' ELSE strpos(name, $2) > 0 END",
        )
        .bind(withheld)
        .bind(exclusion.columns().0)
        .fetch_all(&self.pool)
        .await?;
        let (this, all) = (gather([exclusion.clone()]), self.exclusions().await?);
        let concerned = candidates.into_iter().filter_map(|(id, name)| {
            let target = Target::from_stored(name);
            (this.covers(&target) && all.covers(&target) == withheld).then_some(id)
        });
        let query = sqlx::query("UPDATE targets SET withheld = $1 WHERE id = ANY($2)").bind(withheld);
        Ok(query.bind(Vec::from_iter(concerned)).execute(&self.pool).await?.rows_affected())
    }

    /// The oldest first.
    pub async fn list_exclusions(&self) -> Result<Vec<Excluded>> {
        list(&self.pool).await
    }

    pub(crate) async fn exclusions(&self) -> Result<Exclusions> {
        in_force(&self.pool).await
    }
}

async fn list(db: impl PgExecutor<'_>) -> Result<Vec<Excluded>> {
    type Row = (Option<String>, Option<IpNet>, Option<String>, DateTime<Utc>);
    let query = "SELECT domain, range, reason, added_at FROM exclusions ORDER BY id";
    let rows: Vec<Row> = sqlx::query_as(query).fetch_all(db).await?;
    let excluded = |(domain, range, reason, added_at): Row| {
        let exclusion = domain.map(Exclusion::Domain).or(range.map(Exclusion::Range));
        let exclusion = exclusion.ok_or_else(|| StoreError::Unreadable("an exclusion names nothing".to_owned()))?;
        Ok(Excluded { exclusion, reason, added_at })
    };
    rows.into_iter().map(excluded).collect()
}

pub(super) async fn in_force(db: impl PgExecutor<'_>) -> Result<Exclusions> {
    Ok(gather(list(db).await?.into_iter().map(|excluded| excluded.exclusion)))
}

fn gather(exclusions: impl IntoIterator<Item = Exclusion>) -> Exclusions {
    let (mut domains, mut ranges) = (Vec::new(), Vec::new());
    for exclusion in exclusions {
        match exclusion {
            Exclusion::Domain(domain) => domains.push(domain),
            Exclusion::Range(range) => ranges.push(range),
        }
    }
    Exclusions::new(domains, ranges)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exclusions_are_read_as_people_send_them() {
        for (typed, stored) in [
            (" https://Alpha.test:8443/docs ", "alpha.test"),
            ("*.alpha.test", "alpha.test"),
            ("bücher.test.", "xn--bcher-kva.test"),
            ("192.0.2.77/24", "192.0.2.0/24"),
            ("https://192.0.2.7/", "192.0.2.7/32"),
            ("2001:db8::1", "2001:db8::1/128"),
            ("::ffff:192.0.2.0/120", "192.0.2.0/24"),
        ] {
            assert_eq!(typed.parse::<Exclusion>().unwrap().to_string(), stored, "{typed}");
        }
        assert_eq!("192.0.2.0/33".parse::<Exclusion>(), Err(ExclusionError::Prefix));
        assert_eq!("com".parse::<Exclusion>(), Err(ExclusionError::Target(TargetError::SingleLabel)));
    }
}
