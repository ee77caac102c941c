-- The database after every migration, for reading: it is not run. `UPDATE_DOCS=1 cargo test` rewrites the definitions,
-- and keeps the comments, which are written here. Tables that grow with every target have no foreign keys, because each
-- key would cost a look-up and a row lock for every one of a million rows. A column X_id refers to the table of Xs.

-- One job on the queue: a range of the list's shards, or else the rows of `waiting` that name it. What is left to do is
-- those of its targets that have no row in `results` or `waiting` yet.
CREATE TABLE batches (
    id bigint NOT NULL GENERATED AS IDENTITY,
    scan_id integer NOT NULL,
    shards int8range,
    not_before timestamp with time zone NOT NULL DEFAULT now(),
    -- Null while the scan is paused. A job that no batch names is void.
    job_id bigint,
    -- The fencing token: only the latest start may store results.
    starts integer NOT NULL DEFAULT 0,
    -- workers.id
    holder text,
    -- Starts that neither finished nor were given back, as when the process died.
    losses integer NOT NULL DEFAULT 0,
    PRIMARY KEY (id),
    FOREIGN KEY (scan_id) REFERENCES scans(id)
);
CREATE INDEX batches_by_scan ON batches (scan_id);

-- Fetched bodies and the text files of skills, once each.
CREATE TABLE bodies (
    sha256 bytea NOT NULL,
    bytes bytea NOT NULL,
    -- For a skill's text that is not in UTF-8, the same text in UTF-8.
    recoded bytea,
    PRIMARY KEY (sha256)
);

-- Differences from each target's last conclusive result in a scan that counts. Ids grow with time.
CREATE TABLE changes (
    id bigint NOT NULL GENERATED AS IDENTITY,
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    previous_scan_id integer NOT NULL,
    kind text NOT NULL,
    channel text NOT NULL,
    -- With target_id and channel, this names a row of `skills`.
    skill text,
    detail text,
    seen_at timestamp with time zone NOT NULL,
    source text,
    version integer,
    before text,
    after text,
    -- When readers could first see it, which can be long after seen_at.
    recorded_at timestamp with time zone NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY (previous_scan_id) REFERENCES scans(id),
    FOREIGN KEY (scan_id) REFERENCES scans(id),
    FOREIGN KEY (target_id) REFERENCES targets(id)
);
CREATE INDEX changes_by_kind ON changes (kind, id);
CREATE INDEX changes_by_scan ON changes (scan_id, id);
CREATE INDEX changes_by_target ON changes (target_id, id);

-- On-demand checks. They are no part of any scan, history or figure.
CREATE TABLE checks (
    id text NOT NULL DEFAULT (gen_random_uuid())::text,
    target text NOT NULL,
    plan jsonb NOT NULL,
    state text NOT NULL DEFAULT 'queued'::text,
    starts integer NOT NULL DEFAULT 0,
    -- In the same form as reports.body.
    report text,
    -- The fault on our side.
    failure text,
    requested_at timestamp with time zone NOT NULL DEFAULT now(),
    finished_at timestamp with time zone,
    -- The addresses that answered. Null for a check of database format 1.
    addresses inet[],
    PRIMARY KEY (id),
    CHECK (state = ANY (ARRAY['queued'::text, 'running'::text, 'complete'::text, 'failed'::text]))
);
CREATE INDEX checks_by_target ON checks (target, requested_at);
CREATE INDEX unfinished_checks ON checks (requested_at) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text]));

-- The results of one scan that no filter but the top-level domain can tell apart. A scan has at most a few thousand, so
-- a filtered page picks the cohorts whose facets fit, takes a page of each, and merges them.
CREATE TABLE cohorts (
    id integer NOT NULL GENERATED AS IDENTITY,
    scan_id integer NOT NULL,
    hash bytea NOT NULL,
    stratum text NOT NULL,
    -- Each is 'kind:value', such as 'status:broken'. statistics::Facet lists the kinds.
    facets text[] NOT NULL,
    targets integer NOT NULL,
    -- How many of `targets` no longer have a row in `results`.
    pruned integer NOT NULL DEFAULT 0,
    PRIMARY KEY (id),
    FOREIGN KEY (scan_id) REFERENCES scans(id),
    UNIQUE (scan_id, hash)
);

-- Every host from which a publisher's stored content came. Excluding one, or its address, withholds the publisher.
CREATE TABLE content_sources (
    target_id integer NOT NULL,
    host text NOT NULL,
    -- Empty if it is not known.
    address text NOT NULL DEFAULT ''::text,
    PRIMARY KEY (target_id, host, address)
);

-- A list's members as one import left them. An edition never changes, so a scan freezes its list by naming one.
CREATE TABLE editions (
    id integer NOT NULL GENERATED AS IDENTITY,
    list_id integer NOT NULL,
    -- SHA-256 of the members and their ranks.
    hash bytea NOT NULL,
    size integer NOT NULL,
    -- It is no sample of anything, so it gets counts and never a rate.
    curated boolean NOT NULL,
    imported_at timestamp with time zone NOT NULL DEFAULT now(),
    PRIMARY KEY (id),
    FOREIGN KEY (list_id) REFERENCES lists(id)
);

-- The latest transactions that changed what readers can see, noted by triggers. The set of rows differs after each such
-- commit, which tells the response cache that it is stale. With a counter, every writer would wait for the one row.
CREATE TABLE edits (
    -- Whether it changed only how far an unfinished scan has got.
    is_progress boolean NOT NULL,
    made_in xid8 NOT NULL,
    PRIMARY KEY (is_progress, made_in)
);

-- What was fetched from one publisher. An unchanged week shares the row.
CREATE TABLE evidence (
    id integer NOT NULL GENERATED AS IDENTITY,
    hash bytea NOT NULL,
    -- A model::Evidence, as text because jsonb refuses \u0000.
    json text NOT NULL,
    -- bodies.sha256
    bodies bytea[] NOT NULL,
    last_seen_at timestamp with time zone NOT NULL,
    PRIMARY KEY (id),
    UNIQUE (hash)
);

-- The domains and address ranges that have opted out.
CREATE TABLE exclusions (
    id integer NOT NULL GENERATED AS IDENTITY,
    domain text,
    range cidr,
    reason text,
    added_at timestamp with time zone NOT NULL DEFAULT now(),
    -- A restore purges it again.
    is_purged boolean NOT NULL DEFAULT false,
    PRIMARY KEY (id),
    CHECK ((domain IS NULL) <> (range IS NULL)),
    UNIQUE (domain),
    UNIQUE (range)
);

-- The sizes and checksums of a scan's exports.
CREATE TABLE export_files (
    scan_id integer NOT NULL,
    -- A digest of all that the files' bytes depend on.
    valid_for text NOT NULL,
    files jsonb NOT NULL,
    PRIMARY KEY (scan_id),
    FOREIGN KEY (scan_id) REFERENCES scans(id)
);

-- How many targets of a scan have each facet. It is current while the scan runs.
CREATE TABLE facet_counts (
    scan_id integer NOT NULL,
    stratum text NOT NULL,
    facet text NOT NULL,
    targets integer NOT NULL,
    PRIMARY KEY (scan_id, stratum, facet),
    FOREIGN KEY (scan_id) REFERENCES scans(id)
);

-- The statistics::FaultLifetime of each code, from the list's complete scans up to this one.
CREATE TABLE fault_lifetimes (
    scan_id integer NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (scan_id),
    FOREIGN KEY (scan_id) REFERENCES scans(id) ON DELETE CASCADE
);

-- The faults that a scan's fault_lifetimes count.
CREATE TABLE fault_spans (
    scan_id integer NOT NULL,
    channel text NOT NULL,
    code text NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (scan_id, channel, code),
    FOREIGN KEY (scan_id) REFERENCES scans(id) ON DELETE CASCADE
);

-- A cache of each publisher's changes::ChannelHistory. A missing row is made again from the results.
CREATE TABLE histories (
    target_id integer NOT NULL,
    channel text NOT NULL,
    json text NOT NULL,
    -- While a withdrawal awaits a second scan, the last scan whose result stands.
    trusted_scan_id integer,
    PRIMARY KEY (target_id, channel)
);

-- Named populations of targets.
CREATE TABLE lists (
    id integer NOT NULL GENERATED AS IDENTITY,
    name text NOT NULL,
    -- The edition that the next scan will use.
    edition_id integer,
    -- With import_options, this lets the schedule fetch the list again.
    source_url text,
    import_options jsonb,
    -- Null if it is off the schedule.
    scheduled_since timestamp with time zone,
    -- The last tick of the schedule that a scan was started for.
    last_tick timestamp with time zone,
    -- A server that faces the public starts only if every list is.
    is_public boolean NOT NULL DEFAULT false,
    -- Why the last scheduled download was not used. An import clears it.
    refresh_failure text,
    -- A lists::Provenance, which each scan copies.
    provenance jsonb NOT NULL DEFAULT '{}'::jsonb,
    -- Its members are some release's seeds, and so the next release may renew them.
    is_bundled boolean NOT NULL DEFAULT false,
    -- A ScheduledPlan.
    scheduled_plan jsonb NOT NULL DEFAULT '{}'::jsonb,
    PRIMARY KEY (id),
    FOREIGN KEY (edition_id) REFERENCES editions(id),
    UNIQUE (name)
);

-- The hashes that npm `skills` would record for a snapshot's files. Both are null if they cannot be unpacked.
CREATE TABLE lock_hashes (
    snapshot bytea NOT NULL,
    computed_hash bytea,
    legacy_digest bytea,
    PRIMARY KEY (snapshot),
    FOREIGN KEY (snapshot) REFERENCES snapshots(id) ON DELETE CASCADE
);
CREATE INDEX lock_hashes_by_computed_hash ON lock_hashes (computed_hash);
CREATE INDEX lock_hashes_by_legacy_digest ON lock_hashes (legacy_digest);

-- Facts about the database as a whole, such as 'simulated', and work that a migration left to store::upgrade.
CREATE TABLE marks (
    key text NOT NULL,
    made_at timestamp with time zone NOT NULL DEFAULT now(),
    PRIMARY KEY (key)
);

-- Which of a list's members one complete scan judged, and saw to publish, on one channel.
CREATE TABLE member_sets (
    scan_id integer NOT NULL,
    channel text NOT NULL,
    -- This and `publishing` have one bit for each target's id.
    conclusive bytea NOT NULL,
    publishing bytea NOT NULL,
    -- A statistics::Symptoms for each publisher that has any, by the target's id.
    symptoms text NOT NULL,
    -- A statistics::MemberPlaces.
    places jsonb NOT NULL DEFAULT '{}'::jsonb,
    PRIMARY KEY (scan_id, channel),
    FOREIGN KEY (scan_id) REFERENCES scans(id) ON DELETE CASCADE
);

-- Needed only while the edition is current or a scan of it is unfinished, since results repeat the rank.
CREATE TABLE members (
    edition_id integer NOT NULL,
    -- A hash of the registrable domain. A batch is a range of shards.
    shard integer NOT NULL,
    target_id integer NOT NULL,
    rank integer,
    PRIMARY KEY (edition_id, shard, target_id)
);

-- The targets that belonged to a member in one scan, beside its root. The root has a row only if its index is another's.
CREATE TABLE places (
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    member_id integer NOT NULL,
    -- Such as docs., /docs or link.
    label text NOT NULL,
    -- Whether its index counts for the member. It does not if another place or member has that same index.
    is_counted boolean NOT NULL,
    PRIMARY KEY (target_id, scan_id),
    FOREIGN KEY (scan_id) REFERENCES scans(id)
);
CREATE INDEX places_by_scan ON places (scan_id);

-- The targets that have ever published. Only they can have changes, and they are few enough to search by substring.
CREATE TABLE publishers (
    target_id integer NOT NULL,
    name text NOT NULL,
    shard integer,
    PRIMARY KEY (target_id),
    FOREIGN KEY (target_id) REFERENCES targets(id)
);
CREATE INDEX publishers_by_name ON publishers (name) INCLUDE (target_id);
CREATE INDEX publishers_by_shard ON publishers (shard);

-- For each network, the members there that refused us or never answered. A finished scan keeps only the largest.
CREATE TABLE refusals (
    scan_id integer NOT NULL,
    network cidr NOT NULL,
    targets integer NOT NULL,
    PRIMARY KEY (scan_id, network),
    FOREIGN KEY (scan_id) REFERENCES scans(id)
);

-- A past scan's publishers under a later ruleset. The original stays in `results`.
CREATE TABLE rejudged (
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    ruleset integer NOT NULL,
    report_id integer NOT NULL,
    judged_at timestamp with time zone NOT NULL DEFAULT now(),
    PRIMARY KEY (scan_id, target_id, ruleset),
    FOREIGN KEY (report_id) REFERENCES reports(id),
    FOREIGN KEY (scan_id) REFERENCES scans(id),
    FOREIGN KEY (target_id) REFERENCES targets(id)
);

-- Shared by all targets and weeks that answered alike.
CREATE TABLE reports (
    id integer NOT NULL GENERATED AS IDENTITY,
    hash bytea NOT NULL,
    status text NOT NULL,
    mcp_conclusive boolean NOT NULL,
    skills integer NOT NULL,
    -- The report's JSON, with U+0001 in place of the target's host.
    body text NOT NULL,
    -- The snapshots that are kept for as long as the report is.
    snapshots bytea[] NOT NULL,
    PRIMARY KEY (id),
    UNIQUE (hash)
);

-- One row a target a scan, partitioned by scan. Small finished scans come to share a partition. There is no default
-- partition, because adding another beside it would wait for every reader, such as a backup.
CREATE TABLE results (
    checked_at timestamp with time zone NOT NULL,
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    report_id integer NOT NULL,
    cohort_id integer NOT NULL,
    rank integer,
    -- Only a publisher has evidence, and it may have been pruned since.
    evidence_id integer,
    PRIMARY KEY (scan_id, target_id)
);
CREATE INDEX results_by_cohort ON ONLY results (cohort_id, target_id);
CREATE INDEX results_by_rank ON ONLY results (cohort_id, ((rank / 1024))) WHERE (rank IS NOT NULL);
CREATE INDEX results_by_report ON ONLY results (report_id) WHERE (evidence_id IS NOT NULL);

-- What a history knew of a skill that is no longer listed. It is read only if that name comes back.
CREATE TABLE retired_skills (
    target_id integer NOT NULL,
    channel text NOT NULL,
    name text NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (target_id, channel, name),
    FOREIGN KEY (target_id, channel) REFERENCES histories(target_id, channel) ON DELETE CASCADE
);

-- One pass over one edition of a list, with what it probes for.
CREATE TABLE scans (
    id integer NOT NULL GENERATED AS IDENTITY,
    list_id integer NOT NULL,
    edition_id integer NOT NULL,
    state text NOT NULL DEFAULT 'queued'::text,
    plan jsonb NOT NULL,
    subdomains text[] NOT NULL,
    ruleset integer NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    pause_reason text,
    resume_at timestamp with time zone,
    -- Pauses since a target last answered. The wait grows with them.
    pauses integer NOT NULL DEFAULT 0,
    -- Whether the targets that its sites link to have been queued.
    links_queued boolean NOT NULL DEFAULT false,
    -- Subtracted from every time that the scan records. It is zero except in a simulation.
    backdated interval NOT NULL DEFAULT '00:00:00'::interval,
    -- A statistics::Totals, written on completion.
    totals jsonb,
    -- It stays after the scan is accepted, so that readers are warned.
    hold_reason text,
    retraction_reason text,
    -- Its place in the order in which scans entered the history. Null for a scan that does not count.
    counted_as integer,
    vantage text,
    pruned_at timestamp with time zone,
    requests bigint DEFAULT 0,
    bytes bigint DEFAULT 0,
    busiest_address_requests bigint DEFAULT 0,
    -- While it is unfinished, the requests so far to each of its busiest addresses.
    busiest_addresses jsonb,
    -- The newest scan that had begun when this one ended. With the ids, it orders scans without a clock.
    last_concurrent_scan integer,
    -- Its list's, when it began.
    provenance jsonb NOT NULL DEFAULT '{}'::jsonb,
    -- Of skillcensus. Null before 0.2.0.
    version text,
    -- Likewise for hosts, each by a hash of its name. Only requests for listed files and to other sites count.
    busiest_hosts jsonb,
    busiest_host_requests bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (id),
    CHECK (state = ANY (ARRAY['queued'::text, 'running'::text, 'paused'::text, 'held'::text, 'complete'::text, 'retracted'::text, 'cancelled'::text])),
    FOREIGN KEY (edition_id) REFERENCES editions(id),
    FOREIGN KEY (list_id) REFERENCES lists(id),
    UNIQUE (counted_as)
);
CREATE UNIQUE INDEX one_unfinished_scan_a_list ON scans (list_id) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text, 'paused'::text]));

-- The digest of every artifact that a target has served for a skill, to recognise a stale digest.
CREATE TABLE served_digests (
    target_id integer NOT NULL,
    skill text NOT NULL,
    digest bytea NOT NULL,
    first_scan_id integer NOT NULL,
    PRIMARY KEY (target_id, skill, digest)
);
CREATE INDEX served_digests_by_digest ON served_digests (digest);

-- Skill names that stand for different content on different targets.
CREATE TABLE shared_names (
    -- Null for all listed skills, as last seen.
    scan_id integer,
    name text NOT NULL,
    FOREIGN KEY (scan_id) REFERENCES scans(id)
);
CREATE INDEX shared_names_by_scan ON shared_names (scan_id, name);

-- The Ed25519 keys that sign a scan's requests. The newest whose time has come is in use.
CREATE TABLE signing_keys (
    id integer NOT NULL,
    -- The private key. No page, log or export may show it.
    seed bytea NOT NULL,
    signs_from timestamp with time zone NOT NULL,
    PRIMARY KEY (id)
);

-- The skills that a complete scan's totals count, grouped by what was true of them in that scan.
CREATE TABLE skill_cohorts (
    scan_id integer NOT NULL,
    -- statistics::SkillFacet lists the kinds.
    facets text[] NOT NULL,
    size integer NOT NULL,
    -- skills.id
    skills integer[] NOT NULL,
    FOREIGN KEY (scan_id) REFERENCES scans(id) ON DELETE CASCADE
);
CREATE INDEX skill_cohorts_by_scan ON skill_cohorts (scan_id);

-- A row for each time that a skill's files differ from those before.
CREATE TABLE skill_versions (
    skill_id integer NOT NULL,
    scan_id integer NOT NULL,
    number integer NOT NULL,
    content bytea NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    snapshot bytea NOT NULL,
    -- The snapshot that it replaced at the same path, with which it is compared.
    replaces bytea,
    -- Null for a version of database format 1.
    source text,
    flaw text,
    PRIMARY KEY (skill_id, number)
);
CREATE INDEX skill_versions_by_snapshot ON skill_versions (snapshot) INCLUDE (skill_id);

-- One name on one channel of one target, as last seen. It keeps its history when its index moves to the current path.
CREATE TABLE skills (
    id integer NOT NULL GENERATED AS IDENTITY,
    target_id integer NOT NULL,
    channel text NOT NULL,
    name text NOT NULL,
    source text NOT NULL,
    description text,
    digest text NOT NULL,
    exposes text[] NOT NULL,
    -- The last set of its files that could be read whole.
    content bytea,
    listed boolean NOT NULL DEFAULT true,
    first_seen_at timestamp with time zone NOT NULL,
    -- The scan in which it last differed.
    scan_id integer NOT NULL,
    -- The words of its name, its description and the SKILL.md of each copy.
    search tsvector NOT NULL,
    -- What was last served, sound or not.
    snapshot bytea,
    -- Whether `content` is still what is served.
    is_intact boolean NOT NULL DEFAULT false,
    -- What is served at the other path, if both list it and they differ.
    other_snapshot bytea,
    -- The words of its name and description alone, which a search gives first.
    entry_search tsvector NOT NULL DEFAULT ''::tsvector,
    -- The highest number that any of its versions has had. No number is given twice, so that links stay true.
    last_version integer NOT NULL DEFAULT 0,
    PRIMARY KEY (id),
    CHECK (channel = ANY (ARRAY['well-known'::text, 'mcp'::text])),
    UNIQUE (target_id, channel, name)
);
CREATE INDEX skills_by_content ON skills (content, id);
CREATE INDEX skills_by_entry_word ON skills USING gin (entry_search);
CREATE INDEX skills_by_name ON skills (name, id) INCLUDE (target_id, channel, digest, exposes, content, listed);
CREATE INDEX skills_by_word ON skills USING gin (search);

-- Addresses whose hosts have answered 429. Workers read it at each heartbeat.
CREATE TABLE slowdowns (
    address inet NOT NULL,
    -- Requests a second for all workers together, at `resumes_at`. It grows from then on.
    rate double precision NOT NULL,
    resumes_at timestamp with time zone NOT NULL,
    PRIMARY KEY (address)
);

-- The files of each snapshot.
CREATE TABLE snapshot_files (
    snapshot bytea NOT NULL,
    -- In order of path. The path itself may be too long for a key.
    position integer NOT NULL,
    path text NOT NULL,
    sha256 bytea NOT NULL,
    size bigint NOT NULL,
    executable boolean NOT NULL,
    -- If so, `bodies` holds the file, and pruning keeps it.
    has_text boolean NOT NULL,
    PRIMARY KEY (snapshot, "position")
);
CREATE INDEX snapshot_files_by_body ON snapshot_files (sha256) INCLUDE (snapshot) WHERE has_text;

-- One version of a skill. It has no files if they were purged, and gets them back when a scan next fetches them.
CREATE TABLE snapshots (
    -- model::Skill::snapshot
    id bytea NOT NULL,
    words tsvector NOT NULL,
    -- model::Skill::content
    content bytea NOT NULL,
    PRIMARY KEY (id)
);
CREATE INDEX snapshots_by_content ON snapshots (content);

-- Every target ever listed or found. Ids follow the order of first import, and results are paged by them.
CREATE TABLE targets (
    id integer NOT NULL GENERATED AS IDENTITY,
    -- It has opted out. Totals still count it, but no page, row or export may show it.
    withheld boolean NOT NULL DEFAULT false,
    name text NOT NULL,
    tld text NOT NULL,
    PRIMARY KEY (id),
    UNIQUE (name)
);
CREATE INDEX targets_by_tld ON targets (tld, id);
CREATE INDEX targets_withheld ON targets (id) WHERE withheld;

-- A Bloom filter of each part of a skill's text. A search for a string reads only the texts that may hold it.
CREATE TABLE text_filters (
    sha256 bytea NOT NULL,
    part integer NOT NULL,
    bits bytea NOT NULL,
    PRIMARY KEY (sha256, part)
);

-- The funnel of the list's members for each top-level domain.
CREATE TABLE tld_totals (
    scan_id integer NOT NULL,
    tld text NOT NULL,
    listed integer NOT NULL,
    slice jsonb NOT NULL,
    PRIMARY KEY (scan_id, tld),
    FOREIGN KEY (scan_id) REFERENCES scans(id)
);

-- The targets that are set aside for a busy address or a second try, and those that sites link to.
CREATE TABLE waiting (
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    rank integer,
    stratum text NOT NULL,
    tried boolean NOT NULL DEFAULT false,
    -- What its first try found, if that judged anything. It stands if the second try sees less.
    report_id integer,
    evidence_id integer,
    -- How often examining it failed on our side. Such a target gets a batch to itself.
    internal_errors integer NOT NULL DEFAULT 0,
    -- The busy address that it was set aside for.
    address inet,
    not_before timestamp with time zone NOT NULL DEFAULT now(),
    -- Null until it is queued again.
    batch_id bigint,
    -- Its first try failed at an address, and not in DNS or with an answer.
    was_unreached boolean NOT NULL DEFAULT false,
    PRIMARY KEY (scan_id, target_id)
);
CREATE INDEX waiting_by_batch ON waiting (batch_id) WHERE (batch_id IS NOT NULL);
CREATE INDEX waiting_to_deal ON waiting (scan_id, address, not_before) WHERE (batch_id IS NULL);

-- Targets that have answered in an unfinished scan. Workers test their own network by them.
CREATE TABLE witnesses (
    scan_id integer NOT NULL,
    target text NOT NULL,
    -- Zero from the start for a site that refused us. Its name is still looked up.
    dials_left integer NOT NULL,
    position bigint NOT NULL GENERATED AS IDENTITY,
    PRIMARY KEY (scan_id, target),
    FOREIGN KEY (scan_id) REFERENCES scans(id) ON DELETE CASCADE
);
CREATE INDEX witnesses_in_turn ON witnesses (scan_id, dials_left DESC, "position");

-- Live workers, which divide the rate limits among them.
CREATE TABLE workers (
    id text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    ruleset integer,
    PRIMARY KEY (id),
    CHECK (ruleset IS NOT NULL) NOT VALID
);

-- Each result with its member, whether it counts for that member, and whether that member is an adopter.
CREATE VIEW attributed_results (
    checked_at timestamp with time zone,
    scan_id integer,
    target_id integer,
    report_id integer,
    cohort_id integer,
    rank integer,
    evidence_id integer,
    member_id integer,
    is_counted boolean,
    is_adopter boolean
);

-- Each partition of `results`, with the scans that it was made for.
CREATE VIEW partitions (
    name text,
    scan_ids integer[]
);

-- The changes that readers may see.
CREATE VIEW visible_changes (
    id bigint,
    scan_id integer,
    target_id integer,
    previous_scan_id integer,
    kind text,
    channel text,
    skill text,
    detail text,
    seen_at timestamp with time zone,
    source text,
    version integer,
    before text,
    after text,
    recorded_at timestamp with time zone
);

-- The publishers that readers may see.
CREATE VIEW visible_publishers (
    target_id integer,
    name text,
    shard integer
);

-- The results that readers may see.
CREATE VIEW visible_results (
    checked_at timestamp with time zone,
    scan_id integer,
    target_id integer,
    report_id integer,
    cohort_id integer,
    rank integer,
    evidence_id integer
);

-- The served digests that readers may see.
CREATE VIEW visible_served_digests (
    target_id integer,
    skill text,
    digest bytea
);

-- The skills that readers may see.
CREATE VIEW visible_skills (
    id integer,
    target_id integer,
    channel text,
    name text,
    source text,
    description text,
    digest text,
    exposes text[],
    content bytea,
    listed boolean,
    first_seen_at timestamp with time zone,
    scan_id integer,
    search tsvector,
    snapshot bytea,
    is_intact boolean,
    other_snapshot bytea,
    entry_search tsvector,
    last_version integer
);

-- The targets that have not opted out.
CREATE VIEW visible_targets (
    id integer,
    name text,
    tld text
);

-- The targets that have opted out, without their names, for counting the rows that a page leaves out.
CREATE VIEW withheld_targets (
    id integer,
    tld text
);
