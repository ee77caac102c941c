//! Deleting what came from a host that has opted out, and nothing else.

use std::collections::{BTreeSet, HashMap, HashSet};

use skillcensus_verify::model::Target;
use sqlx::PgConnection;

use super::prune::Pruned;
use super::unused;
use crate::net::Exclusions;
use crate::statistics::Facet;
use crate::store::opt_outs::coverage::{covers_report, purged_report};
use crate::store::opt_outs::exclusion::{Exclusion, combine};
use crate::store::opt_outs::exclusions::{self, CoveredTarget, covered_targets, show_unless_covered};
use crate::store::opt_outs::redaction::{HostFilter, has_excluded_index, refuse_fetches, remove_answers};
use crate::store::summaries::counts::{Recounted, recount};
use crate::store::summaries::skills::renew_shared_names;
use crate::store::write::evidence::body_digests;
use crate::store::write::reports::{StorableReport, load_report, read_report, report_body, report_id};
use crate::store::{Lock, Result, Store, column, history};

/// What a purge deleted.
#[derive(Debug, Default)]
pub struct Purged {
    /// The targets of which nothing is left: the excluded ones, and those whose index came from them.
    pub blanked: Vec<Target>,
    /// Other publishers, which lost only the files that lay on an excluded host.
    pub trimmed: Vec<Target>,
    pub deleted: Pruned,
}

/// What is left of one target.
#[derive(Default)]
struct Remainder {
    /// The ids of the reports that it no longer uses.
    replaced: Vec<i32>,
    /// The ids of the evidence behind its results that were not blanked.
    evidence: HashSet<i32>,
    skills: BTreeSet<String>,
    /// The skills whose files lay on an excluded host.
    foreign_skills: BTreeSet<String>,
}

impl Store {
    /// Excludes, and deletes all that came from there. Totals stay, and so do bytes that another site has served too.
    /// A dry run changes nothing.
    pub async fn purge(&self, exclusion: &Exclusion, reason: Option<&str>, dry_run: bool) -> Result<Purged> {
        let mut tx = self.begin_brief().await?;
        Lock::take_for_deletion(&mut tx).await?;
        exclusions::add(&mut tx, exclusion, reason).await?;
        let purged = purge(&mut tx, exclusion).await?;
        if !dry_run {
            tx.commit().await?;
        }
        Ok(purged)
    }
}

pub(crate) async fn purge(db: &mut PgConnection, exclusion: &Exclusion) -> Result<Purged> {
    exclusions::note_purged(db, exclusion).await?;
    let (excluded, mut purged) = (combine([exclusion.clone()]), Purged::default());
    purged.deleted.checks = delete_checks(db, &excluded).await?;
    let covered = covered_targets(db, exclusion).await?;
    let mut evidence = evidence_of(db, &covered).await?;
    let (mut replaced, mut trimmed) = (Vec::new(), Vec::new());
    for CoveredTarget { id, target, sources } in &covered {
        // A range stands for the hosts that answered from it.
        let hosts = Vec::from_iter(sources.iter().filter(|it| it.is_covered_by(&excluded)).map(|it| &*it.host));
        let is_excluded = |host: &str| excluded.covers_host(host) || hosts.contains(&host);
        let mut left = Remainder::default();
        rewrite_results(db, *id, target, &is_excluded, &mut left).await?;
        for evidence in evidence.remove(target).unwrap_or_default() {
            if left.evidence.contains(&evidence) {
                trim_evidence(db, evidence, &is_excluded).await?;
            } else {
                sqlx::query("DELETE FROM evidence WHERE id = $1").bind(evidence).execute(&mut *db).await?;
                purged.deleted.evidence += 1;
            }
        }
        let query = "
            WITH no_digests AS (DELETE FROM served_digests WHERE target_id = $1 AND skill <> ALL ($2))
            DELETE FROM content_sources WHERE target_id = $1 AND host = ANY ($3)";
        sqlx::query(query).bind(id).bind(Vec::from_iter(&left.skills)).bind(&hosts).execute(&mut *db).await?;
        replaced.extend(left.replaced);
        if left.evidence.is_empty() {
            purged.blanked.push(target.clone());
        } else {
            purged.trimmed.push(target.clone());
            trimmed.push((*id, left.foreign_skills));
        }
    }
    unused::delete_reports(db, &replaced).await?;
    if let Exclusion::Domain(domain) = exclusion {
        trim_other_reports(db, domain, &excluded).await?;
    }
    delete_files(db, &trimmed).await?;
    let query = sqlx::query_scalar("SELECT target_id FROM publishers WHERE target_id = ANY ($1)");
    let publishers = query.bind(column(&covered, |it| it.id)).fetch_all(&mut *db).await?;
    history::replay(db, &publishers, 0).await?;
    show_unless_covered(db, column(&trimmed, |(id, _)| *id)).await?;
    // The time tells exports that were made before it from those made after.
    let query = "
        WITH no_names AS (DELETE FROM shared_names WHERE NOT EXISTS (SELECT FROM skills WHERE name = shared_names.name))
        INSERT INTO marks (key) VALUES ('purged') ON CONFLICT (key) DO UPDATE SET made_at = now()";
    sqlx::query(query).execute(&mut *db).await?;
    renew_shared_names(db).await?;
    (purged.deleted.bodies, purged.deleted.bytes) = unused::delete_snapshots(db).await?;
    Ok(purged)
}

async fn delete_checks(db: &mut PgConnection, excluded: &Exclusions) -> Result<u64> {
    let query = sqlx::query_scalar("SELECT id FROM checks WHERE report IS NOT NULL");
    let (ids, mut deleted): (Vec<String>, _) = (query.fetch_all(&mut *db).await?, 0);
    for id in ids {
        let query = sqlx::query_as("SELECT target, report, addresses FROM checks WHERE id = $1").bind(&id);
        let (target, body, addresses): (String, String, Option<Vec<_>>) = query.fetch_one(&mut *db).await?;
        let mut report = read_report(&target, &body)?;
        let as_stored = report.clone();
        remove_answers(&mut report, &|host| excluded.covers_host(host));
        if report != as_stored || covers_report(excluded, &as_stored, &addresses.unwrap_or_default()) {
            sqlx::query("DELETE FROM checks WHERE id = $1").bind(id).execute(&mut *db).await?;
            deleted += 1;
        }
    }
    Ok(deleted)
}

/// The ids of each target's evidence, whether or not a result still uses it.
async fn evidence_of(db: &mut PgConnection, targets: &[CoveredTarget]) -> Result<HashMap<Target, Vec<i32>>> {
    // Its JSON starts with the target, in which a quotation mark is always percent-encoded.
    let query = r#"
        SELECT name, array_agg(id) FROM (SELECT id, split_part(substr(json, 1, 2100), '"', 4) AS owner FROM evidence) owned
        JOIN unnest($1::text[]) AS name ON owner = btrim(to_json(name)::text, '"') GROUP BY name"#;
    let rows = sqlx::query_as(query).bind(column(targets, |it| it.target.as_str())).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(name, ids)| (Target::from_stored(name), ids)).collect())
}

/// Gives each of the target's results a report that holds nothing from an excluded host.
async fn rewrite_results(
    db: &mut PgConnection,
    id: i32,
    target: &Target,
    is_excluded: HostFilter<'_>,
    left: &mut Remainder,
) -> Result<()> {
    let query = "
        SELECT report_id FROM results WHERE scan_id = ANY (ARRAY(SELECT id FROM scans)) AND target_id = $1
        UNION SELECT report_id FROM rejudged WHERE scan_id = ANY (ARRAY(SELECT id FROM scans)) AND target_id = $1
        UNION SELECT report_id FROM waiting
              WHERE scan_id = ANY (ARRAY(SELECT id FROM scans)) AND target_id = $1 AND report_id IS NOT NULL";
    for old in sqlx::query_scalar(query).bind(id).fetch_all(&mut *db).await? {
        let mut report = load_report(db, target.as_str(), old).await?;
        let is_blanked = is_excluded(target.host()) || has_excluded_index(&report, is_excluded);
        if is_blanked {
            report = purged_report(target);
        }
        let foreign = remove_answers(&mut report, is_excluded);
        let mut storable = StorableReport::of(&report)?;
        let own = report.skills.iter().filter(|skill| !foreign.contains(&skill.name));
        storable.snapshots = own.filter_map(|skill| skill.snapshot.or(skill.content)).collect();
        let new = report_id(db, &storable).await?;
        uncount_quotations(db, id, old, &storable.facets).await?;
        let query = "
            WITH stored AS (
                UPDATE results SET report_id = $3, evidence_id = CASE WHEN NOT $4 THEN evidence_id END
                WHERE scan_id = ANY (ARRAY(SELECT id FROM scans)) AND target_id = $1 AND report_id = $2 RETURNING evidence_id
            ), first_tries AS (
                UPDATE waiting SET report_id = $3, evidence_id = CASE WHEN NOT $4 THEN evidence_id END
                WHERE scan_id = ANY (ARRAY(SELECT id FROM scans)) AND target_id = $1 AND report_id = $2 RETURNING evidence_id
            ), judged_again AS (
                UPDATE rejudged SET report_id = $3
                WHERE scan_id = ANY (ARRAY(SELECT id FROM scans)) AND target_id = $1 AND report_id = $2
            )
            SELECT evidence_id FROM (TABLE stored UNION TABLE first_tries) kept WHERE evidence_id IS NOT NULL";
        let query = sqlx::query_scalar::<_, i32>(query).bind(id).bind(old).bind(new).bind(is_blanked);
        left.evidence.extend(query.fetch_all(&mut *db).await?);
        left.replaced.extend((new != old).then_some(old));
        left.skills.extend(report.skills.into_iter().map(|skill| skill.name));
        left.foreign_skills.extend(foreign);
    }
    Ok(())
}

/// Takes the site's own words, such as its `$schema`, out of the counts of each scan in which it had this report,
/// unless they are among those `kept`.
async fn uncount_quotations(db: &mut PgConnection, target: i32, report: i32, kept: &[String]) -> Result<()> {
    // A member is counted by its places' facets too.
    let query = "
        SELECT own.scan_id, counted.target_id, counted.rank, its.stratum, its.facets, cohorts.facets
        FROM attributed_results own JOIN cohorts ON cohorts.id = own.cohort_id, LATERAL (
            SELECT * FROM results WHERE scan_id = own.scan_id AND target_id IN (own.target_id, own.member_id) OFFSET 0) counted
        JOIN cohorts its ON its.id = counted.cohort_id
        WHERE own.scan_id = ANY (ARRAY(SELECT id FROM scans)) AND own.target_id = $1 AND own.report_id = $2";
    type Row = (i32, i32, Option<i32>, String, Vec<String>, Vec<String>);
    let rows: Vec<Row> = sqlx::query_as(query).bind(target).bind(report).fetch_all(&mut *db).await?;
    for (scan, target_id, rank, stratum, mut facets, own) in rows {
        let is_quoted =
            |facet: &String| Facet::kind_of(facet).is_some_and(Facet::is_written_by_sites) && own.contains(facet);
        if facets.extract_if(.., |facet| is_quoted(facet) && !kept.contains(facet)).count() > 0 {
            facets.retain(|facet| Facet::kind_of(facet) != Some(Facet::Band));
            recount(db, scan, &[Recounted { target_id, stratum: stratum.parse()?, rank, facets }]).await?;
        }
    }
    Ok(())
}

async fn trim_evidence(db: &mut PgConnection, id: i32, is_excluded: HostFilter<'_>) -> Result<()> {
    let json: String =
        sqlx::query_scalar("SELECT json FROM evidence WHERE id = $1").bind(id).fetch_one(&mut *db).await?;
    let mut trimmed = serde_json::from_str(&json)?;
    refuse_fetches(&mut trimmed, is_excluded)?;
    let (json, bodies) = (trimmed.to_string(), body_digests(&serde_json::from_value(trimmed)?));
    // A new hash keeps a later scan that fetches the same again from sharing this row.
    let query = "UPDATE evidence SET json = $2, bodies = $3, hash = sha256(hash) WHERE id = $1 AND json <> $2";
    sqlx::query(query).bind(id).bind(json).bind(bodies).execute(db).await?;
    Ok(())
}

/// Sites that got no content from the domain may still have been redirected to it, and their reports list its answers.
async fn trim_other_reports(db: &mut PgConnection, domain: &str, excluded: &Exclusions) -> Result<()> {
    let query = sqlx::query_scalar("SELECT id FROM reports WHERE strpos(body, $1) > 0");
    for id in query.bind(domain.trim_start_matches("www.")).fetch_all(&mut *db).await? {
        let mut report = load_report(db, "any.invalid", id).await?;
        let as_stored = report_body(&report)?;
        remove_answers(&mut report, &|host| excluded.covers_host(host));
        let body = report_body(&report)?;
        if body != as_stored {
            let query = sqlx::query("UPDATE reports SET body = $2, hash = sha256(hash) WHERE id = $1");
            query.bind(id).bind(body).execute(&mut *db).await?;
        }
    }
    Ok(())
}

/// Empties the versions of these targets' skills that no report needs the files of. The versions themselves stay.
async fn delete_files(db: &mut PgConnection, skills: &[(i32, BTreeSet<String>)]) -> Result<()> {
    let skills =
        Vec::from_iter(skills.iter().flat_map(|(target, names)| names.iter().map(move |name| (*target, name))));
    let query = "
        WITH emptied AS (
            UPDATE snapshots SET words = '' WHERE id IN (
                SELECT version.snapshot FROM skills JOIN skill_versions version ON skill_id = skills.id
                WHERE (target_id, name) IN (SELECT unnest($1::int[]), unnest($2::text[]) COLLATE \"C\")
                EXCEPT SELECT unnest(snapshots) FROM reports)
            RETURNING id)
        DELETE FROM snapshot_files WHERE snapshot IN (TABLE emptied)";
    sqlx::query(query).bind(column(&skills, |it| it.0)).bind(column(&skills, |it| it.1)).execute(db).await?;
    Ok(())
}
