--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: graphile_worker; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA graphile_worker;


--
-- Name: job_spec; Type: TYPE; Schema: graphile_worker; Owner: -
--

CREATE TYPE graphile_worker.job_spec AS (
	identifier text,
	payload json,
	queue_name text,
	run_at timestamp with time zone,
	max_attempts smallint,
	job_key text,
	priority smallint,
	flags text[]
);


--
-- Name: _private_return_jobs(text, bigint[], bigint, text, boolean); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker._private_return_jobs(worker_id text, job_ids bigint[], recovery_delay_ms bigint DEFAULT NULL::bigint, recovery_error text DEFAULT NULL::text, update_recovery_metadata boolean DEFAULT false) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM 1 FROM graphile_worker._private_jobs AS jobs
    WHERE jobs.id = ANY(job_ids) AND jobs.locked_by = worker_id
    ORDER BY jobs.id
    FOR UPDATE;

    WITH returned AS (
        UPDATE graphile_worker._private_jobs AS jobs
        SET
            attempts = CASE WHEN EXISTS (
                SELECT 1 FROM graphile_worker._private_job_retirements AS retired
                WHERE retired.id = jobs.id
            ) THEN jobs.attempts ELSE GREATEST(0, jobs.attempts - 1) END,
            locked_by = NULL,
            locked_at = NULL,
            run_at = CASE WHEN update_recovery_metadata AND recovery_delay_ms IS NOT NULL
                THEN GREATEST(jobs.run_at, now() + recovery_delay_ms * interval '1 millisecond')
                ELSE jobs.run_at END,
            last_error = CASE WHEN update_recovery_metadata
                THEN COALESCE(recovery_error, jobs.last_error) ELSE jobs.last_error END,
            updated_at = CASE WHEN update_recovery_metadata THEN now() ELSE jobs.updated_at END
        WHERE jobs.id = ANY(job_ids) AND jobs.locked_by = worker_id
        RETURNING jobs.job_queue_id
    )
    UPDATE graphile_worker._private_job_queues AS queues
    SET locked_by = NULL, locked_at = NULL
    FROM returned
    WHERE queues.id = returned.job_queue_id AND queues.locked_by = worker_id;
END;
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: _private_jobs; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_jobs (
    id bigint NOT NULL,
    job_queue_id integer,
    task_id integer NOT NULL,
    payload json DEFAULT '{}'::json NOT NULL,
    priority smallint DEFAULT 0 NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    last_error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    key text,
    locked_at timestamp with time zone,
    locked_by text,
    revision integer DEFAULT 0 NOT NULL,
    flags jsonb,
    is_available boolean GENERATED ALWAYS AS (((locked_at IS NULL) AND (attempts < max_attempts))) STORED NOT NULL,
    CONSTRAINT jobs_key_check CHECK (((length(key) > 0) AND (length(key) <= 512))),
    CONSTRAINT jobs_max_attempts_check CHECK ((max_attempts >= 1))
);


--
-- Name: add_job(text, json, text, timestamp with time zone, integer, text, integer, text[], text); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.add_job(identifier text, payload json DEFAULT NULL::json, queue_name text DEFAULT NULL::text, run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, max_attempts integer DEFAULT NULL::integer, job_key text DEFAULT NULL::text, priority integer DEFAULT NULL::integer, flags text[] DEFAULT NULL::text[], job_key_mode text DEFAULT 'replace'::text) RETURNS graphile_worker._private_jobs
    LANGUAGE plpgsql
    AS $$
declare
    v_job graphile_worker._private_jobs;
begin
    if (job_key is null or job_key_mode is null or job_key_mode in ('replace', 'preserve_run_at')) then
        select * into v_job
        from graphile_worker.add_jobs(
            ARRAY[(
                identifier,
                payload,
                queue_name,
                run_at,
                max_attempts::smallint,
                job_key,
                priority::smallint,
                flags
            )::graphile_worker.job_spec],
            (job_key_mode = 'preserve_run_at')
        )
        limit 1;

        if v_job.id is null then
            raise exception 'Unable to schedule job for key "%"', coalesce(job_key, '<null>') using errcode = 'GWNOR';
        end if;

        return v_job;
    elsif job_key_mode = 'unsafe_dedupe' then
        insert into graphile_worker._private_tasks as tasks (identifier)
        select add_job.identifier
        where not exists (
            select 1 from graphile_worker._private_tasks as existing
            where existing.identifier = add_job.identifier
        )
        on conflict do nothing;

        if queue_name is not null then
            insert into graphile_worker._private_job_queues as job_queues (queue_name)
            select add_job.queue_name
            where not exists (
                select 1 from graphile_worker._private_job_queues as existing
                where existing.queue_name = add_job.queue_name
            )
            on conflict do nothing;
        end if;

        insert into graphile_worker._private_jobs as jobs (
            job_queue_id,
            task_id,
            payload,
            run_at,
            max_attempts,
            key,
            priority,
            flags
        )
        select
            job_queues.id,
            tasks.id,
            coalesce(payload, '{}'::json),
            coalesce(run_at, now()),
            coalesce(max_attempts::smallint, 25::smallint),
            job_key,
            coalesce(priority::smallint, 0::smallint),
            (
                select jsonb_object_agg(flag, true)
                from unnest(flags) as item(flag)
            )
        from graphile_worker._private_tasks as tasks
        left join graphile_worker._private_job_queues as job_queues
        on job_queues.queue_name = add_job.queue_name
        where tasks.identifier = add_job.identifier
        on conflict (key)
        do update set
            revision = jobs.revision + 1,
            updated_at = now()
        returning *
        into v_job;

        if v_job.revision = 0 then
            perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":1}');
        end if;

        return v_job;
    else
        raise exception 'Invalid job_key_mode value, expected ''replace'', ''preserve_run_at'' or ''unsafe_dedupe''.' using errcode = 'GWBKM';
    end if;
end;
$$;


--
-- Name: add_jobs(graphile_worker.job_spec[], boolean); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.add_jobs(specs graphile_worker.job_spec[], job_key_preserve_run_at boolean DEFAULT false) RETURNS SETOF graphile_worker._private_jobs
    LANGUAGE plpgsql
    AS $$
declare
    locked_key text;
begin
    for locked_key in
        select distinct spec.job_key
        from unnest(specs) spec
        where spec.job_key is not null
        order by spec.job_key
    loop
        perform pg_advisory_xact_lock(hashtext(locked_key));
    end loop;

    perform 1
    from graphile_worker._private_jobs as jobs
    where jobs.key = any(
        array(
            select distinct spec.job_key
            from unnest(specs) spec
            where spec.job_key is not null
        )
    )
    for update;

    insert into graphile_worker._private_tasks as tasks (identifier)
    select distinct spec.identifier
    from unnest(specs) spec
    where not exists (
        select 1 from graphile_worker._private_tasks as existing
        where existing.identifier = spec.identifier
    )
    on conflict do nothing;

    insert into graphile_worker._private_job_queues as job_queues (queue_name)
    select distinct spec.queue_name
    from unnest(specs) spec
    where spec.queue_name is not null
    and not exists (
        select 1 from graphile_worker._private_job_queues as existing
        where existing.queue_name = spec.queue_name
    )
    on conflict do nothing;

    with retired as (
        update graphile_worker._private_jobs as jobs
        set
            key = null,
            attempts = jobs.max_attempts,
            updated_at = now()
        from unnest(specs) spec
        where spec.job_key is not null
        and jobs.key = spec.job_key
        and is_available is not true
        returning jobs.id
    )
    insert into graphile_worker._private_job_retirements(id)
    select id from retired
    on conflict do nothing;

    perform pg_notify('jobs:insert', '{"r":' || random()::text || ',"count":' || array_length(specs, 1)::text || '}');

    return query insert into graphile_worker._private_jobs as jobs (
        job_queue_id,
        task_id,
        payload,
        run_at,
        max_attempts,
        key,
        priority,
        flags
    )
        select
            job_queues.id,
            tasks.id,
            coalesce(spec.payload, '{}'::json),
            coalesce(spec.run_at, now()),
            coalesce(spec.max_attempts, 25),
            spec.job_key,
            coalesce(spec.priority, 0),
            (
                select jsonb_object_agg(flag, true)
                from unnest(spec.flags) as item(flag)
            )
        from unnest(specs) spec
        inner join graphile_worker._private_tasks as tasks
        on tasks.identifier = spec.identifier
        left join graphile_worker._private_job_queues as job_queues
        on job_queues.queue_name = spec.queue_name
    on conflict (key) do update set
        job_queue_id = excluded.job_queue_id,
        task_id = excluded.task_id,
        payload =
            case
            when json_typeof(jobs.payload) = 'array' and json_typeof(excluded.payload) = 'array' then
                (jobs.payload::jsonb || excluded.payload::jsonb)::json
            else
                excluded.payload
            end,
        max_attempts = excluded.max_attempts,
        run_at = (case
            when job_key_preserve_run_at is true and jobs.attempts = 0 then jobs.run_at
            else excluded.run_at
        end),
        priority = excluded.priority,
        revision = jobs.revision + 1,
        flags = excluded.flags,
        attempts = 0,
        last_error = null,
        updated_at = now()
    where jobs.locked_at is null
    returning *;
end;
$$;


--
-- Name: complete_jobs(bigint[]); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.complete_jobs(job_ids bigint[]) RETURNS SETOF graphile_worker._private_jobs
    LANGUAGE sql
    AS $$
    delete from graphile_worker._private_jobs as jobs
        where id = any(job_ids)
        and (
            locked_at is null
        or
            locked_at < now() - interval '4 hours'
        )
        returning *;
$$;


--
-- Name: delete_stale_workers(text[]); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.delete_stale_workers(worker_ids text[]) RETURNS void
    LANGUAGE sql
    AS $$
    DELETE FROM graphile_worker._private_workers AS workers
    WHERE workers.id = ANY(worker_ids);
$$;


--
-- Name: force_unlock_workers(text[]); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.force_unlock_workers(worker_ids text[]) RETURNS void
    LANGUAGE sql
    AS $$
        update graphile_worker._private_jobs as jobs
        set locked_at = null, locked_by = null
        where locked_by = any(worker_ids);
        update graphile_worker._private_job_queues as job_queues
        set locked_at = null, locked_by = null
        where locked_by = any(worker_ids);
$$;


--
-- Name: list_orphan_locked_workers(interval); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.list_orphan_locked_workers(stale_threshold interval) RETURNS TABLE(worker_id text)
    LANGUAGE sql
    AS $$
    SELECT DISTINCT locks.locked_by AS worker_id
    FROM (
        SELECT jobs.locked_by, jobs.locked_at
        FROM graphile_worker._private_jobs AS jobs
        WHERE jobs.locked_by IS NOT NULL
        UNION ALL
        SELECT job_queues.locked_by, job_queues.locked_at
        FROM graphile_worker._private_job_queues AS job_queues
        WHERE job_queues.locked_by IS NOT NULL
    ) AS locks
    WHERE locks.locked_at < now() - stale_threshold
    AND NOT EXISTS (
        SELECT 1
        FROM graphile_worker._private_workers AS workers
        WHERE workers.id = locks.locked_by
    );
$$;


--
-- Name: list_stale_workers(interval); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.list_stale_workers(stale_threshold interval) RETURNS TABLE(worker_id text)
    LANGUAGE sql
    AS $$
    SELECT workers.id AS worker_id
    FROM graphile_worker._private_workers AS workers
    WHERE workers.last_heartbeat_at < now() - stale_threshold;
$$;


--
-- Name: permanently_fail_jobs(bigint[], text); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.permanently_fail_jobs(job_ids bigint[], error_message text DEFAULT NULL::text) RETURNS SETOF graphile_worker._private_jobs
    LANGUAGE sql
    AS $$
    WITH retired AS (
    UPDATE graphile_worker._private_jobs AS jobs
    SET
        last_error = COALESCE(error_message, 'Manually marked as failed'),
        attempts = max_attempts,
        updated_at = now()
    WHERE id = ANY(job_ids)
    AND (
        locked_at IS NULL
    OR
        locked_at < NOW() - interval '4 hours'
    )
    RETURNING *
    ), marked AS (
        INSERT INTO graphile_worker._private_job_retirements(id)
        SELECT id FROM retired
        ON CONFLICT DO NOTHING
    )
    SELECT * FROM retired;
$$;


--
-- Name: recover_dead_worker_jobs(text[], interval); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.recover_dead_worker_jobs(worker_ids text[], recovery_delay interval DEFAULT '00:00:00'::interval) RETURNS integer
    LANGUAGE plpgsql
    AS $$
DECLARE
    recovered_count integer := 0;
BEGIN
    -- Take row locks before the statement that reads retirement markers.
    PERFORM 1 FROM graphile_worker._private_jobs AS jobs
    WHERE jobs.locked_by = ANY(worker_ids)
    ORDER BY jobs.id
    FOR UPDATE;

    WITH j AS (
        UPDATE graphile_worker._private_jobs AS jobs
        SET
            attempts = CASE WHEN EXISTS (
                SELECT 1 FROM graphile_worker._private_job_retirements AS retired
                WHERE retired.id = jobs.id
            ) THEN jobs.attempts
                ELSE GREATEST(0, jobs.attempts - 1) END,
            locked_by = NULL,
            locked_at = NULL,
            run_at = GREATEST(jobs.run_at, now() + recovery_delay),
            last_error = 'Job recovered after worker interruption',
            updated_at = now()
        WHERE jobs.locked_by = ANY(worker_ids)
        RETURNING jobs.job_queue_id
    )
    SELECT COUNT(*) INTO recovered_count FROM j;

    UPDATE graphile_worker._private_job_queues AS job_queues
    SET locked_by = NULL, locked_at = NULL
    WHERE job_queues.locked_by = ANY(worker_ids);

    RETURN recovered_count;
END;
$$;


--
-- Name: remove_job(text); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.remove_job(job_key text) RETURNS graphile_worker._private_jobs
    LANGUAGE plpgsql STRICT
    AS $$
declare
    v_job graphile_worker._private_jobs;
begin
    -- Delete job if not locked
    DELETE FROM graphile_worker._private_jobs AS jobs
    WHERE key = job_key
    AND (
        locked_at IS NULL
    OR
        locked_at < NOW() - interval '4 hours'
    )
    RETURNING * INTO v_job;
    IF NOT (v_job IS NULL) THEN
        RETURN v_job;
    END IF;
    -- Otherwise prevent job from retrying, and clear the key
    UPDATE graphile_worker._private_jobs AS jobs
    SET
        key = NULL,
        attempts = jobs.max_attempts,
        updated_at = now()
    WHERE key = job_key
    RETURNING * INTO v_job;
    IF v_job.id IS NOT NULL THEN
        INSERT INTO graphile_worker._private_job_retirements(id)
        VALUES (v_job.id) ON CONFLICT DO NOTHING;
    END IF;
    RETURN v_job;
end;
$$;


--
-- Name: reschedule_jobs(bigint[], timestamp with time zone, integer, integer, integer); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.reschedule_jobs(job_ids bigint[], run_at timestamp with time zone DEFAULT NULL::timestamp with time zone, priority integer DEFAULT NULL::integer, attempts integer DEFAULT NULL::integer, max_attempts integer DEFAULT NULL::integer) RETURNS SETOF graphile_worker._private_jobs
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- Explicit revival must see and clear a concurrently committed retirement.
    PERFORM 1 FROM graphile_worker._private_jobs AS jobs
    WHERE jobs.id = ANY(job_ids)
    AND (jobs.locked_at IS NULL OR jobs.locked_at < now() - interval '4 hours')
    ORDER BY jobs.id
    FOR UPDATE;

    RETURN QUERY WITH updated AS (
    UPDATE graphile_worker._private_jobs AS jobs
    SET
        run_at = COALESCE(reschedule_jobs.run_at, jobs.run_at),
        priority = COALESCE(reschedule_jobs.priority::smallint, jobs.priority),
        attempts = COALESCE(reschedule_jobs.attempts::smallint, jobs.attempts),
        max_attempts = COALESCE(reschedule_jobs.max_attempts::smallint, jobs.max_attempts),
        updated_at = now()
    WHERE id = ANY(job_ids)
    AND (
        locked_at IS NULL
    OR
        locked_at < NOW() - interval '4 hours'
    )
    RETURNING *
    ), cleared AS (
        DELETE FROM graphile_worker._private_job_retirements AS retired
        USING updated
        WHERE retired.id = updated.id
    )
    SELECT * FROM updated;
END;
$$;


--
-- Name: worker_deregister(text); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.worker_deregister(worker_id text) RETURNS void
    LANGUAGE sql
    AS $$
    DELETE FROM graphile_worker._private_workers
    WHERE id = worker_deregister.worker_id;
$$;


--
-- Name: worker_heartbeat(text, json); Type: FUNCTION; Schema: graphile_worker; Owner: -
--

CREATE FUNCTION graphile_worker.worker_heartbeat(worker_id text, metadata json DEFAULT NULL::json) RETURNS void
    LANGUAGE sql
    AS $$
    INSERT INTO graphile_worker._private_workers AS workers (id, last_heartbeat_at, metadata)
    VALUES (worker_heartbeat.worker_id, now(), metadata::jsonb)
    ON CONFLICT (id) DO UPDATE
    SET
        last_heartbeat_at = now(),
        metadata = COALESCE(EXCLUDED.metadata, workers.metadata);
$$;


--
-- Name: add_partition(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.add_partition() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$
BEGIN
    EXECUTE format('CREATE TABLE results_%s (LIKE results INCLUDING INDEXES)', NEW.id);
    EXECUTE format('ALTER TABLE results ATTACH PARTITION results_%1$s FOR VALUES IN (%1$s)', NEW.id);
    RETURN NULL;
END $_$;


--
-- Name: digests_in(text, text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.digests_in(document text, key text) RETURNS SETOF bytea
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT decode(hex, 'hex')
    FROM string_to_table(document, '"' || key || '":"sha256:') WITH ORDINALITY AS parts (part, place), left(part, 64) AS hex
    WHERE place > 1 AND length(hex) = 64 AND ltrim(hex, '0123456789abcdef') = ''
$$;


--
-- Name: note_edit(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.note_edit() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    of_progress boolean := false;
BEGIN
    -- Every batch updates its scan's row as it stores its results.
    IF TG_TABLE_NAME = 'scans' AND TG_OP = 'UPDATE' THEN
        of_progress := NEW.state = OLD.state AND NEW.state IN ('queued', 'running', 'paused');
    END IF;
    INSERT INTO edits VALUES (of_progress, pg_current_xact_id()) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        DELETE FROM edits WHERE is_progress = of_progress AND made_in IN (
            SELECT made_in FROM edits WHERE is_progress = of_progress AND made_in <> pg_current_xact_id()
            FOR UPDATE SKIP LOCKED);
    END IF;
    RETURN NULL;
END $$;


--
-- Name: replace_partitions(text[], integer[]); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.replace_partitions(outdated text[], kept integer[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    fresh text := format('results_%s_%s', kept[1], pg_current_xact_id());
    one text;
BEGIN
    LOCK TABLE ONLY results IN ACCESS EXCLUSIVE MODE;
    FOREACH one IN ARRAY outdated LOOP
        EXECUTE format('DROP TABLE %I', one);
    END LOOP;
    IF kept = '{}' THEN
        DROP TABLE repacked;
        RETURN;
    END IF;
    FOR one IN SELECT relname FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = to_regclass('repacked') LOOP
        EXECUTE format('ALTER INDEX %I RENAME TO %I', one, replace(one, 'repacked', fresh));
    END LOOP;
    EXECUTE format('ALTER TABLE repacked RENAME TO %I', fresh);
    EXECUTE format('ALTER TABLE results ATTACH PARTITION %I FOR VALUES IN (%s)', fresh, array_to_string(kept, ', '));
END $$;


--
-- Name: snapshots; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.snapshots (
    id bytea NOT NULL,
    words tsvector NOT NULL,
    content bytea NOT NULL
);


--
-- Name: stored_snapshot(bytea); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.stored_snapshot(key bytea) RETURNS public.snapshots
    LANGUAGE sql STABLE STRICT
    RETURN (SELECT snapshots.*::public.snapshots AS snapshots FROM public.snapshots WHERE ((snapshots.id = stored_snapshot.key) OR (snapshots.content = stored_snapshot.key)) ORDER BY (snapshots.id <> stored_snapshot.key) LIMIT 1);


--
-- Name: with_stems(tsvector); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.with_stems(words tsvector) RETURNS tsvector
    LANGUAGE sql IMMUTABLE
    RETURN (words || strip(to_tsvector('english'::regconfig, array_to_string(tsvector_to_array(words), ' '::text))));


--
-- Name: _private_job_queues; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_job_queues (
    id integer NOT NULL,
    queue_name text NOT NULL,
    locked_at timestamp with time zone,
    locked_by text,
    is_available boolean GENERATED ALWAYS AS ((locked_at IS NULL)) STORED NOT NULL,
    CONSTRAINT job_queues_queue_name_check CHECK ((length(queue_name) <= 128))
);


--
-- Name: _private_job_retirements; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_job_retirements (
    id bigint NOT NULL
);


--
-- Name: _private_known_crontabs; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_known_crontabs (
    identifier text NOT NULL,
    known_since timestamp with time zone NOT NULL,
    last_execution timestamp with time zone
);


--
-- Name: _private_tasks; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_tasks (
    id integer NOT NULL,
    identifier text NOT NULL,
    CONSTRAINT tasks_identifier_check CHECK ((length(identifier) <= 128))
);


--
-- Name: _private_workers; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker._private_workers (
    id text NOT NULL,
    last_heartbeat_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb
);


--
-- Name: job_queues_id_seq; Type: SEQUENCE; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_job_queues ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME graphile_worker.job_queues_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: jobs; Type: VIEW; Schema: graphile_worker; Owner: -
--

CREATE VIEW graphile_worker.jobs AS
 SELECT jobs.id,
    job_queues.queue_name,
    tasks.identifier AS task_identifier,
    jobs.priority,
    jobs.run_at,
    jobs.attempts,
    jobs.max_attempts,
    jobs.last_error,
    jobs.created_at,
    jobs.updated_at,
    jobs.key,
    jobs.locked_at,
    jobs.locked_by,
    jobs.revision,
    jobs.flags
   FROM ((graphile_worker._private_jobs jobs
     JOIN graphile_worker._private_tasks tasks ON ((tasks.id = jobs.task_id)))
     LEFT JOIN graphile_worker._private_job_queues job_queues ON ((job_queues.id = jobs.job_queue_id)));


--
-- Name: jobs_id_seq1; Type: SEQUENCE; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_jobs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME graphile_worker.jobs_id_seq1
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: migrations; Type: TABLE; Schema: graphile_worker; Owner: -
--

CREATE TABLE graphile_worker.migrations (
    id integer NOT NULL,
    ts timestamp with time zone DEFAULT now() NOT NULL,
    breaking boolean DEFAULT false NOT NULL
);


--
-- Name: tasks_id_seq; Type: SEQUENCE; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_tasks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME graphile_worker.tasks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: batches; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.batches (
    id bigint NOT NULL,
    scan_id integer NOT NULL,
    shards int8range,
    not_before timestamp with time zone DEFAULT now() NOT NULL,
    job_id bigint,
    starts integer DEFAULT 0 NOT NULL,
    holder text,
    losses integer DEFAULT 0 NOT NULL
);


--
-- Name: batches_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.batches ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.batches_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: bodies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.bodies (
    sha256 bytea NOT NULL,
    bytes bytea NOT NULL,
    recoded bytea
);


--
-- Name: changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.changes (
    id bigint NOT NULL,
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    previous_scan_id integer NOT NULL,
    kind text NOT NULL,
    channel text NOT NULL,
    skill text,
    detail text,
    seen_at timestamp with time zone NOT NULL,
    source text,
    version integer,
    before text,
    after text,
    recorded_at timestamp with time zone NOT NULL
);


--
-- Name: changes_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.changes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.changes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: checks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.checks (
    id text DEFAULT (gen_random_uuid())::text NOT NULL,
    target text NOT NULL COLLATE pg_catalog."C",
    plan jsonb NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    starts integer DEFAULT 0 NOT NULL,
    report text,
    failure text,
    requested_at timestamp with time zone DEFAULT now() NOT NULL,
    finished_at timestamp with time zone,
    addresses inet[],
    CONSTRAINT checks_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'running'::text, 'complete'::text, 'failed'::text])))
);


--
-- Name: cohorts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.cohorts (
    id integer NOT NULL,
    scan_id integer NOT NULL,
    hash bytea NOT NULL,
    stratum text NOT NULL,
    facets text[] NOT NULL,
    targets integer NOT NULL,
    pruned integer DEFAULT 0 NOT NULL
);


--
-- Name: cohorts_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.cohorts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.cohorts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: content_sources; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.content_sources (
    target_id integer NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: editions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.editions (
    id integer NOT NULL,
    list_id integer NOT NULL,
    hash bytea NOT NULL,
    size integer NOT NULL,
    curated boolean NOT NULL,
    imported_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: editions_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.editions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.editions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: edits; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.edits (
    is_progress boolean NOT NULL,
    made_in xid8 NOT NULL
);


--
-- Name: evidence; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.evidence (
    id integer NOT NULL,
    hash bytea NOT NULL,
    json text NOT NULL,
    bodies bytea[] NOT NULL,
    last_seen_at timestamp with time zone NOT NULL
);


--
-- Name: evidence_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.evidence ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.evidence_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: exclusions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.exclusions (
    id integer NOT NULL,
    domain text,
    range cidr,
    reason text,
    added_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT exclusions_check CHECK (((domain IS NULL) <> (range IS NULL)))
);


--
-- Name: exclusions_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.exclusions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.exclusions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: export_files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.export_files (
    scan_id integer NOT NULL,
    valid_for text NOT NULL,
    files jsonb NOT NULL
);


--
-- Name: facet_counts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.facet_counts (
    scan_id integer NOT NULL,
    stratum text NOT NULL,
    facet text NOT NULL COLLATE pg_catalog."C",
    targets integer NOT NULL
);


--
-- Name: fault_lifetimes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.fault_lifetimes (
    scan_id integer NOT NULL,
    json text NOT NULL
);


--
-- Name: fault_spans; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.fault_spans (
    scan_id integer NOT NULL,
    channel text NOT NULL,
    code text NOT NULL,
    json text NOT NULL
);


--
-- Name: histories; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.histories (
    target_id integer NOT NULL,
    channel text NOT NULL,
    json text NOT NULL,
    trusted_scan_id integer
);


--
-- Name: lists; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.lists (
    id integer NOT NULL,
    name text NOT NULL,
    edition_id integer,
    source_url text,
    import_options jsonb,
    scheduled_since timestamp with time zone,
    last_tick timestamp with time zone
);


--
-- Name: lists_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.lists ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.lists_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: marks; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.marks (
    key text NOT NULL,
    made_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.members (
    edition_id integer NOT NULL,
    shard integer NOT NULL,
    target_id integer NOT NULL,
    rank integer
);


--
-- Name: results; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.results (
    checked_at timestamp with time zone NOT NULL,
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    report_id integer NOT NULL,
    cohort_id integer NOT NULL,
    rank integer,
    evidence_id integer
)
PARTITION BY LIST (scan_id);


--
-- Name: partitions; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.partitions AS
 SELECT (pg_class.relname)::text AS name,
    (string_to_array("substring"(pg_get_expr(pg_class.relpartbound, (0)::oid), '\((.*)\)'::text), ','::text))::integer[] AS scan_ids
   FROM (pg_inherits
     JOIN pg_class ON ((pg_class.oid = pg_inherits.inhrelid)))
  WHERE (pg_inherits.inhparent = ('public.results'::regclass)::oid);


--
-- Name: publishers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.publishers (
    target_id integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    shard integer
);


--
-- Name: refusals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.refusals (
    scan_id integer NOT NULL,
    network cidr NOT NULL,
    targets integer NOT NULL
);


--
-- Name: rejudged; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rejudged (
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    ruleset integer NOT NULL,
    report_id integer NOT NULL,
    judged_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: reports; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.reports (
    id integer NOT NULL,
    hash bytea NOT NULL,
    status text NOT NULL,
    mcp_conclusive boolean NOT NULL,
    skills integer NOT NULL,
    body text NOT NULL
);


--
-- Name: reports_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.reports ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.reports_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: results_1; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.results_1 (
    checked_at timestamp with time zone NOT NULL,
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    report_id integer NOT NULL,
    cohort_id integer NOT NULL,
    rank integer,
    evidence_id integer
);


--
-- Name: results_2; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.results_2 (
    checked_at timestamp with time zone NOT NULL,
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    report_id integer NOT NULL,
    cohort_id integer NOT NULL,
    rank integer,
    evidence_id integer
);


--
-- Name: rolls; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rolls (
    scan_id integer NOT NULL,
    channel text NOT NULL,
    conclusive bytea NOT NULL,
    publishing bytea NOT NULL,
    symptoms text NOT NULL
);


--
-- Name: scans; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.scans (
    id integer NOT NULL,
    list_id integer NOT NULL,
    edition_id integer NOT NULL,
    state text DEFAULT 'queued'::text NOT NULL,
    plan jsonb NOT NULL,
    subdomains text[] NOT NULL,
    ruleset integer NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone,
    pause_reason text,
    resume_at timestamp with time zone,
    pauses integer DEFAULT 0 NOT NULL,
    links_queued boolean DEFAULT false NOT NULL,
    witnesses text[] DEFAULT '{}'::text[] NOT NULL,
    backdated interval DEFAULT '00:00:00'::interval NOT NULL,
    totals jsonb,
    hold_reason text,
    retraction_reason text,
    counted_as integer,
    vantage text,
    pruned_at timestamp with time zone,
    requests bigint DEFAULT 0,
    bytes bigint DEFAULT 0,
    busiest_address_requests bigint DEFAULT 0,
    crowds jsonb,
    CONSTRAINT scans_state_check CHECK ((state = ANY (ARRAY['queued'::text, 'running'::text, 'paused'::text, 'held'::text, 'complete'::text, 'retracted'::text, 'cancelled'::text])))
);


--
-- Name: scans_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.scans ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.scans_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: served_digests; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.served_digests (
    target_id integer NOT NULL,
    skill text NOT NULL,
    digest bytea NOT NULL,
    first_scan_id integer NOT NULL
);


--
-- Name: shared_names; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.shared_names (
    scan_id integer,
    name text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: skill_cohorts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.skill_cohorts (
    scan_id integer NOT NULL,
    facets text[] NOT NULL,
    size integer NOT NULL,
    skills integer[] NOT NULL
);


--
-- Name: skill_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.skill_versions (
    skill_id integer NOT NULL,
    scan_id integer NOT NULL,
    number integer NOT NULL,
    content bytea NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    snapshot bytea NOT NULL,
    replaces bytea,
    source text,
    flaw text
);


--
-- Name: skills; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.skills (
    id integer NOT NULL,
    target_id integer NOT NULL,
    channel text NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    source text NOT NULL,
    description text,
    digest text NOT NULL,
    exposes text[] NOT NULL,
    content bytea,
    listed boolean DEFAULT true NOT NULL,
    first_seen_at timestamp with time zone NOT NULL,
    scan_id integer NOT NULL,
    search tsvector NOT NULL,
    snapshot bytea,
    is_intact boolean DEFAULT false NOT NULL,
    CONSTRAINT skills_channel_check CHECK ((channel = ANY (ARRAY['well-known'::text, 'mcp'::text])))
)
WITH (autovacuum_vacuum_scale_factor='0.01', autovacuum_vacuum_insert_scale_factor='0.01');
ALTER TABLE ONLY public.skills ALTER COLUMN name SET (n_distinct=100);


--
-- Name: skills_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.skills ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.skills_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: snapshot_files; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.snapshot_files (
    snapshot bytea NOT NULL,
    "position" integer NOT NULL,
    path text NOT NULL,
    sha256 bytea NOT NULL,
    size bigint NOT NULL,
    executable boolean NOT NULL,
    has_text boolean NOT NULL
);


--
-- Name: targets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.targets (
    id integer NOT NULL,
    withheld boolean DEFAULT false NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    tld text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: targets_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.targets ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.targets_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: text_signatures; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.text_signatures (
    sha256 bytea NOT NULL,
    part integer NOT NULL,
    bits bytea NOT NULL
);
ALTER TABLE ONLY public.text_signatures ALTER COLUMN bits SET STORAGE PLAIN;


--
-- Name: tld_totals; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.tld_totals (
    scan_id integer NOT NULL,
    tld text NOT NULL COLLATE pg_catalog."C",
    listed integer NOT NULL,
    slice jsonb NOT NULL
);


--
-- Name: waiting; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.waiting (
    scan_id integer NOT NULL,
    target_id integer NOT NULL,
    rank integer,
    stratum text NOT NULL,
    tried boolean DEFAULT false NOT NULL,
    report_id integer,
    evidence_id integer,
    strikes integer DEFAULT 0 NOT NULL,
    address inet,
    not_before timestamp with time zone DEFAULT now() NOT NULL,
    batch_id bigint
);


--
-- Name: workers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.workers (
    id text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    ruleset integer
);


--
-- Name: results_1; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.results ATTACH PARTITION public.results_1 FOR VALUES IN (1);


--
-- Name: results_2; Type: TABLE ATTACH; Schema: public; Owner: -
--

ALTER TABLE ONLY public.results ATTACH PARTITION public.results_2 FOR VALUES IN (2);


--
-- Data for Name: _private_job_queues; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--



--
-- Data for Name: _private_job_retirements; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--



--
-- Data for Name: _private_jobs; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--



--
-- Data for Name: _private_known_crontabs; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--



--
-- Data for Name: _private_tasks; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

INSERT INTO graphile_worker._private_tasks OVERRIDING SYSTEM VALUE VALUES (1, 'batch');
INSERT INTO graphile_worker._private_tasks OVERRIDING SYSTEM VALUE VALUES (2, 'check');


--
-- Data for Name: _private_workers; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--



--
-- Data for Name: migrations; Type: TABLE DATA; Schema: graphile_worker; Owner: -
--

INSERT INTO graphile_worker.migrations VALUES (1, '2026-12-31 07:05:32.124915+00', true);
INSERT INTO graphile_worker.migrations VALUES (2, '2026-12-31 07:05:32.14646+00', false);
INSERT INTO graphile_worker.migrations VALUES (3, '2026-12-31 07:05:32.159935+00', true);
INSERT INTO graphile_worker.migrations VALUES (4, '2026-12-31 07:05:32.168939+00', false);
INSERT INTO graphile_worker.migrations VALUES (5, '2026-12-31 07:05:32.173652+00', false);
INSERT INTO graphile_worker.migrations VALUES (6, '2026-12-31 07:05:32.179641+00', false);
INSERT INTO graphile_worker.migrations VALUES (7, '2026-12-31 07:05:32.183568+00', false);
INSERT INTO graphile_worker.migrations VALUES (8, '2026-12-31 07:05:32.187143+00', false);
INSERT INTO graphile_worker.migrations VALUES (9, '2026-12-31 07:05:32.19059+00', false);
INSERT INTO graphile_worker.migrations VALUES (10, '2026-12-31 07:05:32.192479+00', false);
INSERT INTO graphile_worker.migrations VALUES (11, '2026-12-31 07:05:32.193479+00', true);
INSERT INTO graphile_worker.migrations VALUES (12, '2026-12-31 07:05:32.234654+00', false);
INSERT INTO graphile_worker.migrations VALUES (13, '2026-12-31 07:05:32.238054+00', true);
INSERT INTO graphile_worker.migrations VALUES (14, '2026-12-31 07:05:32.242488+00', true);
INSERT INTO graphile_worker.migrations VALUES (15, '2026-12-31 07:05:32.246747+00', false);
INSERT INTO graphile_worker.migrations VALUES (16, '2026-12-31 07:05:32.249706+00', true);
INSERT INTO graphile_worker.migrations VALUES (17, '2026-12-31 07:05:32.26046+00', false);
INSERT INTO graphile_worker.migrations VALUES (18, '2026-12-31 07:05:32.267364+00', false);
INSERT INTO graphile_worker.migrations VALUES (19, '2026-12-31 07:05:32.274749+00', false);
INSERT INTO graphile_worker.migrations VALUES (20, '2026-12-31 07:05:32.278908+00', false);
INSERT INTO graphile_worker.migrations VALUES (21, '2026-12-31 07:05:32.288928+00', false);
INSERT INTO graphile_worker.migrations VALUES (22, '2026-12-31 07:05:32.298303+00', false);


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public._sqlx_migrations VALUES (1, 'census', '2026-12-31 07:05:31.84962+00', true, '\xc3523a8b7207e91695e58e1d9c85f71ac6a096a19e2b549c3de417798495021e1187c29c8e03301f73919f80e2cf9437', 125757832);
INSERT INTO public._sqlx_migrations VALUES (2, 'scan quality', '2026-12-31 07:05:31.978634+00', true, '\x9c92e2308b50e8a8f3db6fbda399953245f3a8bf6ad8154e6e7aab87542ea93b56c5474dc8f4d053d5627a068c29ba40', 7618176);
INSERT INTO public._sqlx_migrations VALUES (3, 'history', '2026-12-31 07:05:31.98673+00', true, '\x5adfab66e6843045197a2eab02639367510e05582eaebe3971e8e28820721f054399b8d94490461b7e1a71f4d0e6923d', 35641424);
INSERT INTO public._sqlx_migrations VALUES (4, 'study', '2026-12-31 07:05:32.022829+00', true, '\x0e789cdfccc2b2623e9e85ac3ca8feed686615aacc1577301a8c820c2792c1b96df491a01aa9d91da2481582f623e03e', 11193582);
INSERT INTO public._sqlx_migrations VALUES (5, 'followable counts', '2026-12-31 07:05:32.03485+00', true, '\xf9f7b803394b4405ec584a17ab1d4f598df1f7984e553033783f9034e7c61e2736e7fa924adc04e3a43997aafa050c3b', 15439914);
INSERT INTO public._sqlx_migrations VALUES (6, 'partitions', '2026-12-31 07:05:32.051113+00', true, '\x4825f828014a0c39d550a3cd096676912c97bcf3132a15b74adcd075e2923d9c59f89c58e6db486fa36346ae64774b06', 17759418);
INSERT INTO public._sqlx_migrations VALUES (7, 'traffic', '2026-12-31 07:05:32.069743+00', true, '\x6d1aff5338b4f3497ecb38d8521d730b672401e7ace0608ba8846b323739f75613410f27c2508b03d806fe6776901bcc', 4265849);
INSERT INTO public._sqlx_migrations VALUES (8, 'unused reports', '2026-12-31 07:05:32.074242+00', true, '\x4315c37f051a09bac1f5d9c327e170e8ed40e8dbca60ee85866633a5e055abda39174203f588774129674fbca3993e29', 1429738);
INSERT INTO public._sqlx_migrations VALUES (9, 'edits', '2026-12-31 07:05:32.075921+00', true, '\x355d7b499f577bcd118d1b2e695b072efdecf8248b4f7721847b09c8440f1d56a25ac7e562e01cb61f6e4757ede687b0', 6350693);


--
-- Data for Name: batches; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: bodies; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.bodies VALUES ('\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11', '\x7b0a20202224736368656d61223a202268747470733a2f2f736368656d61732e6167656e74736b696c6c732e696f2f646973636f766572792f302e322e302f736368656d612e6a736f6e222c0a202022736b696c6c73223a205b0a202020207b0a202020202020226e616d65223a20227469646573222c0a2020202020202274797065223a2022736b696c6c2d6d64222c0a202020202020226465736372697074696f6e223a20224578706c61696e732074696465732e20557365206974207768656e2061207461736b206e6565647320746861742e222c0a2020202020202275726c223a20222f2e77656c6c2d6b6e6f776e2f6167656e742d736b696c6c732f74696465732f534b494c4c2e6d64222c0a20202020202022646967657374223a20227368613235363a39653534313635653533376531336266623962396138336364326236623062643031343330613562383836616462316361623761343437306634653135616335220a202020207d0a20205d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', '\x2d2d2d0a6e616d653a2074696465730a6465736372697074696f6e3a20224578706c61696e732074696465732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2d2d2d0a0a5265616420746865207461626c652e0a', NULL);
INSERT INTO public.bodies VALUES ('\x4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144', '\x7b0a202022736b696c6c73223a205b0a202020207b0a202020202020226e616d65223a20227469646573222c0a202020202020226465736372697074696f6e223a20224578706c61696e732074696465732e20557365206974207768656e2061207461736b206e6565647320746861742e222c0a2020202020202266696c6573223a205b0a202020202020202022534b494c4c2e6d64220a2020202020205d0a202020207d0a20205d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x7173f99ff97c5cb6f6130d436ae8d1470717b8e47860529c6cf9b0c7584db2be', '\x2d2d2d0a6e616d653a20736563726574730a6465736372697074696f6e3a20224578706c61696e7320736563726574732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2d2d2d0a0a4875736820312e0a', NULL);
INSERT INTO public.bodies VALUES ('\x9f377d69230f2ebb61e275ba525e213102737925c2905123eb80de6d22895c67', '\x7b0a20202224736368656d61223a202268747470733a2f2f736368656d61732e6167656e74736b696c6c732e696f2f646973636f766572792f302e322e302f736368656d612e6a736f6e222c0a202022736b696c6c73223a205b0a202020207b0a202020202020226e616d65223a202273656372657473222c0a2020202020202274797065223a2022736b696c6c2d6d64222c0a202020202020226465736372697074696f6e223a20224578706c61696e7320736563726574732e20557365206974207768656e2061207461736b206e6565647320746861742e222c0a2020202020202275726c223a20222f2e77656c6c2d6b6e6f776e2f6167656e742d736b696c6c732f736563726574732f534b494c4c2e6d64222c0a20202020202022646967657374223a20227368613235363a37313733663939666639376335636236663631333064343336616538643134373037313762386534373836303532396336636639623063373538346462326265220a202020207d0a20205d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x0489fb6a2e6716cd0ac776b6c58ce5d762a0350bcf14507c37d09e5de0b2370c', '\x2d2d2d0a6e616d653a206265727468730a6465736372697074696f6e3a20224578706c61696e73206265727468732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2d2d2d0a0a4d6f6f72206174207069657220312e0a', NULL);
INSERT INTO public.bodies VALUES ('\x2c81d298def551cafb7b9ef2846d78718d23d62f2f088f4363bf55217e86ddae', '\x7b0a2020226a736f6e727063223a2022322e30222c0a2020226964223a20312c0a202022726573756c74223a207b0a2020202022737570706f7274656456657273696f6e73223a205b0a20202020202022323032362d30372d3238220a202020205d2c0a20202020226361706162696c6974696573223a207b0a202020202020227265736f7572636573223a207b7d2c0a20202020202022657874656e73696f6e73223a207b0a202020202020202022696f2e6d6f64656c636f6e7465787470726f746f636f6c2f736b696c6c73223a207b0a20202020202020202020226469726563746f727952656164223a20747275650a20202020202020207d0a2020202020207d0a202020207d2c0a2020202022726573756c7454797065223a2022636f6d706c657465222c0a202020202274746c4d73223a20302c0a2020202022636163686553636f7065223a20227075626c6963220a20207d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x88a4678ccaee1224979a656218050e17a3ae6c10e68197793d6260303a05dc85', '\x7b0a2020226a736f6e727063223a2022322e30222c0a2020226964223a20332c0a202022726573756c74223a207b0a2020202022636f6e74656e7473223a205b0a2020202020207b0a202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a20202020202020202274657874223a20222d2d2d5c6e6e616d653a206265727468735c6e6465736372697074696f6e3a205c224578706c61696e73206265727468732e20557365206974207768656e2061207461736b206e6565647320746861742e5c225c6e2d2d2d5c6e5c6e4d6f6f72206174207069657220312e5c6e220a2020202020207d0a202020205d2c0a2020202022726573756c7454797065223a2022636f6d706c657465222c0a202020202274746c4d73223a20302c0a2020202022636163686553636f7065223a20227075626c6963220a20207d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x8ed88707d6c27f038e974d339bc8ca9b9408266133c592e99aab35a64be90f25', '\x7b0a2020226a736f6e727063223a2022322e30222c0a2020226964223a20342c0a202022726573756c74223a207b0a2020202022736b696c6c223a207b0a20202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a2020202020202266726f6e746d6174746572223a207b0a2020202020202020226e616d65223a2022626572746873222c0a2020202020202020226465736372697074696f6e223a20224578706c61696e73206265727468732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2020202020207d2c0a202020202020227265736f7572636573223a205b0a20202020202020207b0a2020202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a202020202020202020202273697a65223a203130312c0a2020202020202020202022646967657374223a20227368613235363a30343839666236613265363731366364306163373736623663353863653564373632613033353062636631343530376333376430396535646530623233373063220a20202020202020207d0a2020202020205d0a202020207d2c0a2020202022726573756c7454797065223a2022636f6d706c657465222c0a202020202274746c4d73223a20302c0a2020202022636163686553636f7065223a20227075626c6963220a20207d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x9189b56e9364ca2a34bbe788dc9dd9765630a143612bfc5708aba6cce4cbac6e', '\x7b0a20202272656d6f746573223a205b0a202020207b0a2020202020202274797065223a202273747265616d61626c652d68747470222c0a2020202020202275726c223a202268747470733a2f2f7365727665722e746573742f6d6370220a202020207d0a20205d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\xd216f99fb66b326bc45d124d28bd8b736f769947f9c2b934b6e7ebd9ff383056', '\x7b0a2020226a736f6e727063223a2022322e30222c0a2020226964223a20322c0a202022726573756c74223a207b0a2020202022736b696c6c73223a205b0a2020202020207b0a202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a20202020202020202266726f6e746d6174746572223a207b0a20202020202020202020226e616d65223a2022626572746873222c0a20202020202020202020226465736372697074696f6e223a20224578706c61696e73206265727468732e20557365206974207768656e2061207461736b206e6565647320746861742e220a20202020202020207d2c0a2020202020202020227265736f7572636573223a205b0a202020202020202020207b0a20202020202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a2020202020202020202020202273697a65223a203130312c0a20202020202020202020202022646967657374223a20227368613235363a30343839666236613265363731366364306163373736623663353863653564373632613033353062636631343530376333376430396535646530623233373063220a202020202020202020207d0a20202020202020205d0a2020202020207d0a202020205d2c0a20202020226e657874437572736f72223a206e756c6c2c0a2020202022726573756c7454797065223a2022636f6d706c657465222c0a202020202274746c4d73223a20302c0a2020202022636163686553636f7065223a20227075626c6963220a20207d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\xd8dc85512e9aa9f4b6621b943a4a0a8fc353ce7bdadf32b5687f71170a8e8619', '\x7b0a2020226a736f6e727063223a2022322e30222c0a2020226964223a20352c0a202022726573756c74223a207b0a20202020227265736f7572636573223a205b0a2020202020207b0a202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64220a2020202020207d0a202020205d2c0a2020202022726573756c7454797065223a2022636f6d706c657465222c0a202020202274746c4d73223a20302c0a2020202022636163686553636f7065223a20227075626c6963220a20207d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e', '\x2d2d2d0a6e616d653a2074696465730a6465736372697074696f6e3a20224578706c61696e732074696465732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2d2d2d0a0a526561642074686520616c6d616e61632e0a', NULL);
INSERT INTO public.bodies VALUES ('\x37ae2b10af81cb951b114b6889661f96dde98c588b507e74511dbd663d42919c', '\x1f8b08000000000004ffed55c14ac43010cdb95f31ec7de3d4ad5de85d455c6441fd80d0ce6ecbb649c944ea2ff847defd304d5cc183b0b7d6c2e69140980c79c39bbce4f1fe6eb3915d2546047ae459f687c187bf479aa3c05f84f5d51a2f058a09f0c24e594f3901d51c2996cb65a255470594b5b28e938ab8b44def1aa30b585cbff6ad6a34ffec4a786682c6c1509306054ef1013451c5e06ae5e42209e72537a66dcde04304eca8676834185b9195c91c3538e79a2cedc8922e892f7ae3fb2f47780a82b54ff91f57deeb21e93805628aabd4c7a668cc99fb7f1b9a0e660703d101d2029eace9f8e33d3a758acbf7ff1cadd91bd9ebfd9895a0c749ff63ee3def938e23acf3345b8bf8ff8bd1f1b67db8fd1c9d25124405a2025181a8c0dc14f80274d5482b00100000', NULL);
INSERT INTO public.bodies VALUES ('\x399a2562666b87fed262e478390755b87d11d3b80c7b57e62887c3abe6a2ca8f', '\x7b0a20202224736368656d61223a202268747470733a2f2f736368656d61732e6167656e74736b696c6c732e696f2f646973636f766572792f302e322e302f736368656d612e6a736f6e222c0a202022736b696c6c73223a205b0a202020207b0a202020202020226e616d65223a2022636861727473222c0a2020202020202274797065223a202261726368697665222c0a202020202020226465736372697074696f6e223a20224578706c61696e73206368617274732e20557365206974207768656e2061207461736b206e6565647320746861742e222c0a2020202020202275726c223a20222f2e77656c6c2d6b6e6f776e2f6167656e742d736b696c6c732f6368617274732e7461722e677a222c0a20202020202022646967657374223a20227368613235363a33376165326231306166383163623935316231313462363838393636316639366464653938633538386235303765373435313164626436363364343239313963220a202020207d0a20205d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x9dbae14ef75df6c07e015c15da6edf4bd078dbf8f5fb15da340787402f6440c7', '\x2d2d2d0a6e616d653a206368617274730a6465736372697074696f6e3a20224578706c61696e73206368617274732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2d2d2d0a0a466f6c6c6f772074686520737465707320696e206f726465722e0a', NULL);
INSERT INTO public.bodies VALUES ('\xbadf076915787ca80f789c625d06adb866a2927cf28c041e7573c0fd66f07ac3', '\x506f727473206f66207765656b20313a2054726f6d73c3b82e0a', NULL);
INSERT INTO public.bodies VALUES ('\xd15f9b827945b7e14eecad5f3b37da15b7d14379b8ae8f09a0c80f18f0f7c0ba', '\x7b0a20202224736368656d61223a202268747470733a2f2f736368656d61732e6167656e74736b696c6c732e696f2f646973636f766572792f302e322e302f736368656d612e6a736f6e222c0a202022736b696c6c73223a205b0a202020207b0a202020202020226e616d65223a202273656372657473222c0a2020202020202274797065223a2022736b696c6c2d6d64222c0a202020202020226465736372697074696f6e223a20224578706c61696e7320736563726574732e20557365206974207768656e2061207461736b206e6565647320746861742e222c0a2020202020202275726c223a20222f2e77656c6c2d6b6e6f776e2f6167656e742d736b696c6c732f736563726574732f534b494c4c2e6d64222c0a20202020202022646967657374223a20227368613235363a65353138343435366564353265316362383865636539383566393730623534633431373834646130643361633361636236316263346565316463396534643865220a202020207d0a20205d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\xe5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e', '\x2d2d2d0a6e616d653a20736563726574730a6465736372697074696f6e3a20224578706c61696e7320736563726574732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2d2d2d0a0a4875736820322e0a', NULL);
INSERT INTO public.bodies VALUES ('\x542263acf75809f7f42e2ce10c7e27fc446fd6dc938953546e408dfa13e7d33e', '\x506f727473206f66207765656b20323a2054726f6d73c3b82e0a', NULL);
INSERT INTO public.bodies VALUES ('\x600e302cdac9511eaf97debc0a253ae412c109db759ab06217bc38ee60248caf', '\x1f8b08000000000004ffed56514ec3300ccd774f61c6f7b274eb3a69ff8010139a041c20b4de5aad4baa38685c811bf1cfc12061484843da5fcab4c64aa4d4b5f2dce7bcc60f77b78b05df962ca009677996fd4170eeef91e682895ff3ebe94c8c99601dd80b59691c640750a708311c0e1325b73887a292c652522215a66e6dadd51c0657af6d236b453f6f393c11426d6157a1020956d206146249602b69f920f1fb25d7ba69f4ceb910c8624b502bd0a644c39353e4a0cf39195ca14155208d5aedeacf03fc0abcb48fe95f4c9cd67dd07e32215231499daf8bc2f45cff4b5f74d02bd8216e603c8747a3b7f4f11e95dac5e1fb7f8c46af356fd53a6426c2d951fd8bdc69de05ed875fe7693663f1fe67c1ed6d797ff3191c25029c2a03fb66cf5dfe8db69caa20697a591fd5ff38f39af7617efaf56c1afbff20b538dcf4f262f45cab115509169586d61d83d8a31f9274c6cff1d322039181fe32f0054b0a15dc00140000', NULL);
INSERT INTO public.bodies VALUES ('\x7e793111350f93347a726dc111909f3960333da03ce2cf9c6befb241cf5d5f1e', '\x7b0a20202224736368656d61223a202268747470733a2f2f736368656d61732e6167656e74736b696c6c732e696f2f646973636f766572792f302e322e302f736368656d612e6a736f6e222c0a202022736b696c6c73223a205b0a202020207b0a202020202020226e616d65223a2022636861727473222c0a2020202020202274797065223a202261726368697665222c0a202020202020226465736372697074696f6e223a20224578706c61696e73206368617274732e20557365206974207768656e2061207461736b206e6565647320746861742e222c0a2020202020202275726c223a20222f2e77656c6c2d6b6e6f776e2f6167656e742d736b696c6c732f6368617274732e7461722e677a222c0a20202020202022646967657374223a20227368613235363a36303065333032636461633935313165616639376465626330613235336165343132633130396462373539616230363231376263333865653630323438636166220a202020207d0a20205d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\xe4a2a96468109180ebab604bed8db98111f6f660e92cc6d3098f0e5d45555623', '\x23212f62696e2f73680a6563686f20706c6f740a', NULL);
INSERT INTO public.bodies VALUES ('\x32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac', '\x2d2d2d0a6e616d653a2077696e64730a6465736372697074696f6e3a20224578706c61696e732077696e64732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2d2d2d0a0a466f6c6c6f772074686520737465707320696e206f726465722e0a', NULL);
INSERT INTO public.bodies VALUES ('\x8ee602b848a4b5c130c06d9ec410e69c3f68f08bc2373fc907263d11ad811e8a', '\x7b0a20202224736368656d61223a202268747470733a2f2f736368656d61732e6167656e74736b696c6c732e696f2f646973636f766572792f302e322e302f736368656d612e6a736f6e222c0a202022736b696c6c73223a205b0a202020207b0a202020202020226e616d65223a202277696e6473222c0a2020202020202274797065223a2022736b696c6c2d6d64222c0a202020202020226465736372697074696f6e223a20224578706c61696e732077696e64732e20557365206974207768656e2061207461736b206e6565647320746861742e222c0a2020202020202275726c223a20222f2e77656c6c2d6b6e6f776e2f6167656e742d736b696c6c732f77696e64732f534b494c4c2e6d64222c0a20202020202022646967657374223a20227368613235363a33326566653437613432613832663736316437646530383234663930626165323338636563653037343161653261386637383431613433653532393034376163220a202020207d0a20205d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x2ac953707cd019e4d223e4f74f1e9550c5ff24513e6984a3816ab79d6c020152', '\x7b0a2020226a736f6e727063223a2022322e30222c0a2020226964223a20332c0a202022726573756c74223a207b0a2020202022636f6e74656e7473223a205b0a2020202020207b0a202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a20202020202020202274657874223a20222d2d2d5c6e6e616d653a206265727468735c6e6465736372697074696f6e3a205c224578706c61696e73206265727468732e20557365206974207768656e2061207461736b206e6565647320746861742e5c225c6e2d2d2d5c6e5c6e4d6f6f72206174207069657220322e5c6e220a2020202020207d0a202020205d2c0a2020202022726573756c7454797065223a2022636f6d706c657465222c0a202020202274746c4d73223a20302c0a2020202022636163686553636f7065223a20227075626c6963220a20207d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\x89aaaec32c28e9aed40587b5327af102c44e8646c5a8121383f398208071d405', '\x7b0a2020226a736f6e727063223a2022322e30222c0a2020226964223a20342c0a202022726573756c74223a207b0a2020202022736b696c6c223a207b0a20202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a2020202020202266726f6e746d6174746572223a207b0a2020202020202020226e616d65223a2022626572746873222c0a2020202020202020226465736372697074696f6e223a20224578706c61696e73206265727468732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2020202020207d2c0a202020202020227265736f7572636573223a205b0a20202020202020207b0a2020202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a202020202020202020202273697a65223a203130312c0a2020202020202020202022646967657374223a20227368613235363a63316636663238623036353430653062646662653136653537386665363930343666366262613938653530646266353333323161663137316536343139633439220a20202020202020207d0a2020202020205d0a202020207d2c0a2020202022726573756c7454797065223a2022636f6d706c657465222c0a202020202274746c4d73223a20302c0a2020202022636163686553636f7065223a20227075626c6963220a20207d0a7d', NULL);
INSERT INTO public.bodies VALUES ('\xc1f6f28b06540e0bdfbe16e578fe69046f6bba98e50dbf53321af171e6419c49', '\x2d2d2d0a6e616d653a206265727468730a6465736372697074696f6e3a20224578706c61696e73206265727468732e20557365206974207768656e2061207461736b206e6565647320746861742e220a2d2d2d0a0a4d6f6f72206174207069657220322e0a', NULL);
INSERT INTO public.bodies VALUES ('\xfd10dde791caf111d62b9debfadd3a856fa81d77471a4edb56c2f9482eed5211', '\x7b0a2020226a736f6e727063223a2022322e30222c0a2020226964223a20322c0a202022726573756c74223a207b0a2020202022736b696c6c73223a205b0a2020202020207b0a202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a20202020202020202266726f6e746d6174746572223a207b0a20202020202020202020226e616d65223a2022626572746873222c0a20202020202020202020226465736372697074696f6e223a20224578706c61696e73206265727468732e20557365206974207768656e2061207461736b206e6565647320746861742e220a20202020202020207d2c0a2020202020202020227265736f7572636573223a205b0a202020202020202020207b0a20202020202020202020202022757269223a2022736b696c6c3a2f2f6265727468732f534b494c4c2e6d64222c0a2020202020202020202020202273697a65223a203130312c0a20202020202020202020202022646967657374223a20227368613235363a63316636663238623036353430653062646662653136653537386665363930343666366262613938653530646266353333323161663137316536343139633439220a202020202020202020207d0a20202020202020205d0a2020202020207d0a202020205d2c0a20202020226e657874437572736f72223a206e756c6c2c0a2020202022726573756c7454797065223a2022636f6d706c657465222c0a202020202274746c4d73223a20302c0a2020202022636163686553636f7065223a20227075626c6963220a20207d0a7d', NULL);


--
-- Data for Name: changes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (1, 2, 1, 1, 'adopted', 'well-known', NULL, 'absent to valid', '2026-12-31 07:05:34.87494+00', NULL, NULL, NULL, NULL, '2026-12-31 07:05:35.2782+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (2, 2, 2, 1, 'skill-changed', 'well-known', 'charts', NULL, '2026-12-31 07:05:34.87494+00', 'agent-skills', 2, NULL, NULL, '2026-12-31 07:05:35.298191+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (3, 2, 2, 1, 'exposure-added', 'well-known', 'charts', 'scripts', '2026-12-31 07:05:34.87494+00', 'agent-skills', 2, NULL, 'scripts/plot.sh', '2026-12-31 07:05:35.298294+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (4, 2, 3, 1, 'broke', 'well-known', NULL, 'valid to broken', '2026-12-31 07:05:34.87494+00', NULL, NULL, NULL, NULL, '2026-12-31 07:05:35.310087+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (5, 2, 3, 1, 'served-changed', 'well-known', 'tides', NULL, '2026-12-31 07:05:34.87494+00', 'agent-skills', 2, NULL, NULL, '2026-12-31 07:05:35.310138+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (6, 2, 5, 1, 'skill-changed', 'well-known', 'tides', NULL, '2026-12-31 07:05:34.87494+00', 'skills', 2, NULL, NULL, '2026-12-31 07:05:35.321974+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (7, 2, 6, 1, 'fixed', 'well-known', NULL, 'broken to valid', '2026-12-31 07:05:34.87494+00', NULL, NULL, NULL, NULL, '2026-12-31 07:05:35.330316+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (8, 2, 6, 1, 'skill-changed', 'well-known', 'tides', NULL, '2026-12-31 07:05:34.87494+00', 'agent-skills', 2, NULL, NULL, '2026-12-31 07:05:35.330362+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (9, 2, 7, 1, 'migrated', 'well-known', NULL, 'legacy to valid', '2026-12-31 07:05:34.87494+00', NULL, NULL, NULL, NULL, '2026-12-31 07:05:35.337783+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (10, 2, 8, 1, 'skill-changed', 'well-known', 'secrets', NULL, '2026-12-31 07:05:34.87494+00', 'agent-skills', 2, NULL, NULL, '2026-12-31 07:05:35.349027+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (11, 2, 9, 1, 'skill-changed', 'mcp', 'berths', NULL, '2026-12-31 07:05:34.87494+00', 'mcp', 2, NULL, NULL, '2026-12-31 07:05:35.360137+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (12, 2, 10, 1, 'skill-removed', 'well-known', 'tides', NULL, '2026-12-31 07:05:34.87494+00', 'agent-skills', NULL, NULL, NULL, '2026-12-31 07:05:35.373018+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (13, 2, 10, 1, 'skill-added', 'well-known', 'winds', NULL, '2026-12-31 07:05:34.87494+00', 'agent-skills', 1, NULL, NULL, '2026-12-31 07:05:35.373083+00');
INSERT INTO public.changes OVERRIDING SYSTEM VALUE VALUES (14, 2, 11, 1, 'withdrawn', 'well-known', NULL, 'valid to absent', '2026-12-31 07:05:34.87494+00', NULL, NULL, NULL, NULL, '2026-12-31 07:05:35.376705+00');


--
-- Data for Name: checks; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.checks VALUES ('da8f6bd1-cecb-4247-b8aa-680cf67d95aa', 'breaks.test', '{"limits": {"entries": 2000, "mcp_reads": 200, "redirects": 10, "site_bytes": 268435456, "index_bytes": 8388608, "skill_bytes": 4194304, "archive_bytes": 67108864, "unpacked_bytes": 268435456, "archive_members": 10000, "foreign_requests": 50}, "channels": ["well-known"], "obey_robots": true}', 'complete', 1, '{"target":"","status":"broken","findings":[{"code":"digest-mismatch","severity":"error","source":"agent-skills","skill":"tides","cause":"earlier-version","message":"The digest of SKILL.md is declared as sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5, but the bytes served give sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e. The digest fits bytes that an earlier scan saw here: the file changed, and the index did not.","fix":"If the file served is the intended one, write \"digest\": \"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e\". Compute the digest in the same build that publishes the file.","expected":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","found":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","url":"https:///.well-known/agent-skills/tides/SKILL.md"}],"skills":[{"name":"tides","source":"agent-skills","digest":"mismatch","description":"Explains tides. Use it when a task needs that.","type":"skill-md","url":"https:///.well-known/agent-skills/tides/SKILL.md","declared_digest":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","actual_digest":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","content":null,"snapshot":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","exposes":[],"clients":{"skills-cli":"rejects","opencode":"rejects","claude-api":"uncertain","hermes":"rejects"},"client_reasons":{"skills-cli":"It skips a skill that fails its digest, and does not say why.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Its SKILL.md was not examined.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":null,"platform":null,"links":[],"correction":{"url":"https:///.well-known/agent-skills/index.json","index_json":"{\n  \"$schema\": \"https://schemas.agentskills.io/discovery/0.2.0/schema.json\",\n  \"skills\": [\n    {\n      \"name\": \"tides\",\n      \"type\": \"skill-md\",\n      \"description\": \"Explains tides. Use it when a task needs that.\",\n      \"url\": \"/.well-known/agent-skills/tides/SKILL.md\",\n      \"digest\": \"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e\"\n    }\n  ]\n}\n","changes":["\"tides\": set `digest`."],"needs_a_person":["\"tides\": The digest was computed from the file served now. Confirm that it is the intended file."]},"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}', NULL, '2026-12-31 07:05:36.561415+00', '2026-12-31 07:05:36.693037+00', '{127.77.0.3}');


--
-- Data for Name: cohorts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (1, 1, '\x4568a021df45082fe8ad108b66cd4c0622c36bd8c7776323fd2402bf67f748ab', 'list', '{mcp:conclusive,stage:conclusive,stage:listed,status:absent,band:1-1k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (2, 1, '\xbb88dbdf211e57a1ba1a45402a089688f3b964fd6d6d1d53f311de488bee6209', 'list', '{client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,format:v0.2.0,mcp:conclusive,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",stage:conclusive,stage:installable,stage:listed,stage:publishing,stage:verified,stage:well-formed,status:valid,band:1k-10k}', 3, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (3, 1, '\x05a266eeff765b013babd1e07c0c600cc465e438c5125eca0e951b4bb3d96a35', 'list', '{client:claude-api:accepts,mcp:conclusive,mcp:only,mcp:serves-skills,stage:conclusive,stage:listed,status:absent,band:1k-10k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (4, 1, '\x0722d9048bf59e738052b7b19d4bd3fc36eb91e45206dc584c2213809944db00', 'list', '{client:claude-api:accepts,client:hermes:accepts,client:opencode:accepts,client:skills-cli:accepts,code:legacy-format,fault:well-known:legacy-format,format:v0.1.0,mcp:conclusive,stage:conclusive,stage:installable,stage:listed,stage:publishing,stage:well-formed,status:legacy,band:1k-10k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (5, 1, '\xdf64017069f77a63bfed48cccc790e8cb5eaae74dc56d1e43fbb0936f34b5c38', 'list', '{client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,format:v0.2.0,mcp:conclusive,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",stage:conclusive,stage:installable,stage:listed,stage:publishing,stage:verified,stage:well-formed,status:valid,band:1-1k}', 2, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (6, 1, '\x4fafa57dccd403012768569322de4fa31c123f1e3533b833abcfbb1338f4bc30', 'list', '{cause:unknown,client:claude-api:uncertain,client:hermes:rejects,client:opencode:rejects,client:skills-cli:rejects,code:digest-mismatch,fault:well-known:digest-mismatch,fault:well-known:digest-mismatch:unknown,format:v0.2.0,mcp:conclusive,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.","rejection:skills-cli:It skips a skill that fails its digest, and does not say why.",stage:conclusive,stage:listed,stage:publishing,status:broken,band:1k-10k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (7, 1, '\xb6559b7afb2d4be41df25d7dbd3ef29b1537578900a0e7076a2780381d2b448c', 'list', '{client:claude-api:accepts,client:hermes:accepts,client:opencode:accepts,client:skills-cli:accepts,code:legacy-format,fault:well-known:legacy-format,format:v0.1.0,mcp:conclusive,stage:conclusive,stage:installable,stage:listed,stage:publishing,stage:well-formed,status:legacy,band:1-1k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (8, 1, '\x0132c1cd222325eb34ef1cc8dfd64c078e52e79c89af7af90954a9a128b009d4', 'list', '{code:dns-not-found,stage:listed,status:unreachable,band:1-1k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (9, 2, '\x4b269b3f6194c90064e601f324a095c960352abbcd7ac0eb39bdb6c54012106b', 'list', '{mcp:conclusive,stage:conclusive,stage:listed,status:absent,band:1k-10k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (10, 2, '\xbb88dbdf211e57a1ba1a45402a089688f3b964fd6d6d1d53f311de488bee6209', 'list', '{client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,format:v0.2.0,mcp:conclusive,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",stage:conclusive,stage:installable,stage:listed,stage:publishing,stage:verified,stage:well-formed,status:valid,band:1k-10k}', 4, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (11, 2, '\xdf64017069f77a63bfed48cccc790e8cb5eaae74dc56d1e43fbb0936f34b5c38', 'list', '{client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,format:v0.2.0,mcp:conclusive,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",stage:conclusive,stage:installable,stage:listed,stage:publishing,stage:verified,stage:well-formed,status:valid,band:1-1k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (12, 2, '\xb6559b7afb2d4be41df25d7dbd3ef29b1537578900a0e7076a2780381d2b448c', 'list', '{client:claude-api:accepts,client:hermes:accepts,client:opencode:accepts,client:skills-cli:accepts,code:legacy-format,fault:well-known:legacy-format,format:v0.1.0,mcp:conclusive,stage:conclusive,stage:installable,stage:listed,stage:publishing,stage:well-formed,status:legacy,band:1-1k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (13, 2, '\x05a266eeff765b013babd1e07c0c600cc465e438c5125eca0e951b4bb3d96a35', 'list', '{client:claude-api:accepts,mcp:conclusive,mcp:only,mcp:serves-skills,stage:conclusive,stage:listed,status:absent,band:1k-10k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (14, 2, '\xf8857608e72566ed8aa2789f5766d4050275518d85beb223d14e877a37bd398d', 'list', '{client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,code:scripts,exposure:scripts,format:v0.2.0,mcp:conclusive,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",stage:conclusive,stage:installable,stage:listed,stage:publishing,stage:verified,stage:well-formed,status:valid,band:1-1k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (15, 2, '\xba0c6d2c4bc736c02f13a38b6e8ebab366d50391173c3319093ffc81a1cbdc0c', 'list', '{cause:earlier-version,client:claude-api:uncertain,client:hermes:rejects,client:opencode:rejects,client:skills-cli:rejects,code:digest-mismatch,fault:well-known:digest-mismatch,fault:well-known:digest-mismatch:earlier-version,format:v0.2.0,mcp:conclusive,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.","rejection:skills-cli:It skips a skill that fails its digest, and does not say why.",stage:conclusive,stage:listed,stage:publishing,status:broken,band:1-1k}', 1, 0);
INSERT INTO public.cohorts OVERRIDING SYSTEM VALUE VALUES (16, 2, '\x0132c1cd222325eb34ef1cc8dfd64c078e52e79c89af7af90954a9a128b009d4', 'list', '{code:dns-not-found,stage:listed,status:unreachable,band:1-1k}', 1, 0);


--
-- Data for Name: content_sources; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.content_sources VALUES (11, '127.77.0.11');
INSERT INTO public.content_sources VALUES (11, 'withdraws.test');
INSERT INTO public.content_sources VALUES (9, '127.77.0.9');
INSERT INTO public.content_sources VALUES (9, 'server.test');
INSERT INTO public.content_sources VALUES (7, '127.77.0.7');
INSERT INTO public.content_sources VALUES (7, 'migrates.test');
INSERT INTO public.content_sources VALUES (10, '127.77.0.10');
INSERT INTO public.content_sources VALUES (8, '127.77.0.8');
INSERT INTO public.content_sources VALUES (8, 'private.test');
INSERT INTO public.content_sources VALUES (10, 'swaps.test');
INSERT INTO public.content_sources VALUES (3, '127.77.0.3');
INSERT INTO public.content_sources VALUES (3, 'breaks.test');
INSERT INTO public.content_sources VALUES (6, '127.77.0.6');
INSERT INTO public.content_sources VALUES (6, 'mends.test');
INSERT INTO public.content_sources VALUES (5, '127.77.0.5');
INSERT INTO public.content_sources VALUES (5, 'legacy.example');
INSERT INTO public.content_sources VALUES (2, '127.77.0.2');
INSERT INTO public.content_sources VALUES (2, 'archive.test');
INSERT INTO public.content_sources VALUES (1, '127.77.0.1');
INSERT INTO public.content_sources VALUES (1, 'adopts.test');


--
-- Data for Name: editions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.editions OVERRIDING SYSTEM VALUE VALUES (1, 1, '\x0df66e361ded65694cb1d0fc9cd64fc082d029f153483beb2a1fdf3280cff747', 11, false, '2026-12-31 07:05:32.366442+00');


--
-- Data for Name: edits; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.edits VALUES (true, '809');
INSERT INTO public.edits VALUES (false, '826');


--
-- Data for Name: evidence; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (1, '\x9433e24c80ed17570fc35f039d1eae5a8f2379926f9e1df899240e632ec2e716', '{"target":"withdraws.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://withdraws.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://withdraws.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://withdraws.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://withdraws.test/.well-known/agent-skills/tides/SKILL.md":{"method":"GET","url":"https://withdraws.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://withdraws.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://withdraws.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://withdraws.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://withdraws.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://withdraws.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://withdraws.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://withdraws.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://withdraws.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","\\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5"}', '2026-12-31 07:05:33.09525+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (2, '\xbdb9cbe483bf5010d3be3047724a433b186abc2f3d18a37b742825c090262909', '{"target":"server.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://server.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://server.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://server.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{},"superseded":[],"heads":[],"made_up":null,"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://server.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://server.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://server.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:9189b56e9364ca2a34bbe788dc9dd9765630a143612bfc5708aba6cce4cbac6e","wire_sha256":null,"page":null}}},{"method":"GET","url":"https://server.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://server.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[{"endpoint":"https://server.test/mcp","found_in":"https://server.test/.well-known/mcp/server-card.json","calls":[{"method":"server/discover","uri":null,"fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:2c81d298def551cafb7b9ef2846d78718d23d62f2f088f4363bf55217e86ddae","wire_sha256":null,"page":null}}}},{"method":"skills/list","uri":null,"fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:d216f99fb66b326bc45d124d28bd8b736f769947f9c2b934b6e7ebd9ff383056","wire_sha256":null,"page":null}}}},{"method":"resources/read","uri":"skill://berths/SKILL.md","fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:88a4678ccaee1224979a656218050e17a3ae6c10e68197793d6260303a05dc85","wire_sha256":null,"page":null}}}},{"method":"skills/get","uri":"skill://berths/SKILL.md","fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:8ed88707d6c27f038e974d339bc8ca9b9408266133c592e99aab35a64be90f25","wire_sha256":null,"page":null}}}},{"method":"resources/directory/read","uri":"skill://berths","fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:d8dc85512e9aa9f4b6621b943a4a0a8fc353ce7bdadf32b5687f71170a8e8619","wire_sha256":null,"page":null}}}}]}],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x2c81d298def551cafb7b9ef2846d78718d23d62f2f088f4363bf55217e86ddae","\\x88a4678ccaee1224979a656218050e17a3ae6c10e68197793d6260303a05dc85","\\x8ed88707d6c27f038e974d339bc8ca9b9408266133c592e99aab35a64be90f25","\\x9189b56e9364ca2a34bbe788dc9dd9765630a143612bfc5708aba6cce4cbac6e","\\xd216f99fb66b326bc45d124d28bd8b736f769947f9c2b934b6e7ebd9ff383056","\\xd8dc85512e9aa9f4b6621b943a4a0a8fc353ce7bdadf32b5687f71170a8e8619"}', '2026-12-31 07:05:33.208116+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (3, '\x3bde52cc51b71763b3883404987938b6610c29a8f7bb69a170e256ab55093821', '{"target":"migrates.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://migrates.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://migrates.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://migrates.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144","wire_sha256":null,"page":null}}},"artifacts":{"https://migrates.test/.well-known/skills/tides/SKILL.md":{"method":"GET","url":"https://migrates.test/.well-known/skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://migrates.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://migrates.test/.well-known/skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://migrates.test/.well-known/skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://migrates.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://migrates.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://migrates.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://migrates.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://migrates.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144","\\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5"}', '2026-12-31 07:05:33.089437+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (4, '\x0eeab716cb73ea435ad211e71929d3b44bfa92045ed683e19a9b005c32dab776', '{"target":"private.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://private.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://private.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:9f377d69230f2ebb61e275ba525e213102737925c2905123eb80de6d22895c67","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://private.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://private.test/.well-known/agent-skills/secrets/SKILL.md":{"method":"GET","url":"https://private.test/.well-known/agent-skills/secrets/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:7173f99ff97c5cb6f6130d436ae8d1470717b8e47860529c6cf9b0c7584db2be","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://private.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://private.test/.well-known/agent-skills/secrets/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://private.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://private.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://private.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://private.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://private.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://private.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x7173f99ff97c5cb6f6130d436ae8d1470717b8e47860529c6cf9b0c7584db2be","\\x9f377d69230f2ebb61e275ba525e213102737925c2905123eb80de6d22895c67"}', '2026-12-31 07:05:33.085887+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (5, '\x070eee475cc2ecbca6af4e71b962d5ee52f50c2614f620e80f05d306cf630325', '{"target":"swaps.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://swaps.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://swaps.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://swaps.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://swaps.test/.well-known/agent-skills/tides/SKILL.md":{"method":"GET","url":"https://swaps.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://swaps.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://swaps.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://swaps.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://swaps.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://swaps.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://swaps.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://swaps.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://swaps.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","\\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5"}', '2026-12-31 07:05:33.238884+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (6, '\x7ca421466a1e7dfa1cbc27fb4f9870ce394e696265cff0fcf40d0f29847ef6ff', '{"target":"breaks.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://breaks.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://breaks.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://breaks.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://breaks.test/.well-known/agent-skills/tides/SKILL.md":{"method":"GET","url":"https://breaks.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://breaks.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://breaks.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://breaks.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://breaks.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","\\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5"}', '2026-12-31 07:05:33.265705+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (7, '\x7ca4367b69c2f5d87c4fad4d736da78aa1b1145cded52534a001dbf89330fb31', '{"target":"mends.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://mends.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://mends.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://mends.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://mends.test/.well-known/agent-skills/tides/SKILL.md":{"method":"GET","url":"https://mends.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","wire_sha256":null,"page":null}}}},"superseded":[{"method":"GET","url":"https://mends.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"heads":[{"method":"HEAD","url":"https://mends.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://mends.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://mends.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://mends.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","\\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11"}', '2026-12-31 07:05:33.286337+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (8, '\x01f3dec965fded378bb67bed60c81e52042e7713942818af5781c2ba8980848a', '{"target":"legacy.example","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://legacy.example/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://legacy.example/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://legacy.example/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144","wire_sha256":null,"page":null}}},"artifacts":{"https://legacy.example/.well-known/skills/tides/SKILL.md":{"method":"GET","url":"https://legacy.example/.well-known/skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://legacy.example/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://legacy.example/.well-known/skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://legacy.example/.well-known/skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://legacy.example/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://legacy.example/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://legacy.example/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://legacy.example/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://legacy.example/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144","\\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5"}', '2026-12-31 07:05:33.281809+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (9, '\x552b42a3d47ddf51f29b3efa9e7c860fcc6723929a791b9023a32aa230bb2698', '{"target":"archive.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://archive.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://archive.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:399a2562666b87fed262e478390755b87d11d3b80c7b57e62887c3abe6a2ca8f","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://archive.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://archive.test/.well-known/agent-skills/charts.tar.gz":{"method":"GET","url":"https://archive.test/.well-known/agent-skills/charts.tar.gz","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/gzip"},"body":"sha256:37ae2b10af81cb951b114b6889661f96dde98c588b507e74511dbd663d42919c","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://archive.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://archive.test/.well-known/agent-skills/charts.tar.gz","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/gzip"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://archive.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://archive.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://archive.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://archive.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://archive.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://archive.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x37ae2b10af81cb951b114b6889661f96dde98c588b507e74511dbd663d42919c","\\x399a2562666b87fed262e478390755b87d11d3b80c7b57e62887c3abe6a2ca8f"}', '2026-12-31 07:05:33.28169+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (10, '\xb20b5f0a2acba1d0379d9e807dfc6dedfa86ac46ce2dd71a3bf32018b87d6a8c', '{"target":"migrates.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://migrates.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://migrates.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://migrates.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://migrates.test/.well-known/agent-skills/tides/SKILL.md":{"method":"GET","url":"https://migrates.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://migrates.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://migrates.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://migrates.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://migrates.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://migrates.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://migrates.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://migrates.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://migrates.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","\\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5"}', '2026-12-31 07:05:34.688936+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (11, '\x0f8cf869450c69cfeff9688a40956711feaa9e005d411d0d3b31eaf9fc839e54', '{"target":"adopts.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://adopts.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://adopts.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://adopts.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://adopts.test/.well-known/agent-skills/tides/SKILL.md":{"method":"GET","url":"https://adopts.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://adopts.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://adopts.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://adopts.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://adopts.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://adopts.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://adopts.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://adopts.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://adopts.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","\\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5"}', '2026-12-31 07:05:34.717822+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (13, '\xf0460b5073f8c0c135236a3775c82f9488bf5dede9eed385cc344772b5842917', '{"target":"private.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://private.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://private.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:d15f9b827945b7e14eecad5f3b37da15b7d14379b8ae8f09a0c80f18f0f7c0ba","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://private.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://private.test/.well-known/agent-skills/secrets/SKILL.md":{"method":"GET","url":"https://private.test/.well-known/agent-skills/secrets/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:e5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://private.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://private.test/.well-known/agent-skills/secrets/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://private.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://private.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://private.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://private.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://private.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://private.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\xd15f9b827945b7e14eecad5f3b37da15b7d14379b8ae8f09a0c80f18f0f7c0ba","\\xe5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e"}', '2026-12-31 07:05:34.742354+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (12, '\xfb4f7928dab338e05f184e55e4f00d4d18623cc82b632162b6e35b1d8c6b858d', '{"target":"legacy.example","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://legacy.example/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://legacy.example/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://legacy.example/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144","wire_sha256":null,"page":null}}},"artifacts":{"https://legacy.example/.well-known/skills/tides/SKILL.md":{"method":"GET","url":"https://legacy.example/.well-known/skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://legacy.example/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://legacy.example/.well-known/skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://legacy.example/.well-known/skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://legacy.example/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://legacy.example/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://legacy.example/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://legacy.example/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://legacy.example/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","\\x4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144"}', '2026-12-31 07:05:34.697202+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (14, '\x515e4e55a00213512e351540e7f4505600daaa208bf2dd5fc0a0b4e480da772d', '{"target":"swaps.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://swaps.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://swaps.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:8ee602b848a4b5c130c06d9ec410e69c3f68f08bc2373fc907263d11ad811e8a","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://swaps.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://swaps.test/.well-known/agent-skills/winds/SKILL.md":{"method":"GET","url":"https://swaps.test/.well-known/agent-skills/winds/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://swaps.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://swaps.test/.well-known/agent-skills/winds/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://swaps.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://swaps.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://swaps.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://swaps.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://swaps.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://swaps.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac","\\x8ee602b848a4b5c130c06d9ec410e69c3f68f08bc2373fc907263d11ad811e8a"}', '2026-12-31 07:05:34.770842+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (15, '\x81a969af0f010d00c7aa591f0618ae635a83c4428004575d53c6527e5bb342c9', '{"target":"server.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://server.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://server.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://server.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{},"superseded":[],"heads":[],"made_up":null,"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://server.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://server.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://server.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:9189b56e9364ca2a34bbe788dc9dd9765630a143612bfc5708aba6cce4cbac6e","wire_sha256":null,"page":null}}},{"method":"GET","url":"https://server.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://server.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[{"endpoint":"https://server.test/mcp","found_in":"https://server.test/.well-known/mcp/server-card.json","calls":[{"method":"server/discover","uri":null,"fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:2c81d298def551cafb7b9ef2846d78718d23d62f2f088f4363bf55217e86ddae","wire_sha256":null,"page":null}}}},{"method":"skills/list","uri":null,"fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:fd10dde791caf111d62b9debfadd3a856fa81d77471a4edb56c2f9482eed5211","wire_sha256":null,"page":null}}}},{"method":"resources/read","uri":"skill://berths/SKILL.md","fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:2ac953707cd019e4d223e4f74f1e9550c5ff24513e6984a3816ab79d6c020152","wire_sha256":null,"page":null}}}},{"method":"skills/get","uri":"skill://berths/SKILL.md","fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:89aaaec32c28e9aed40587b5327af102c44e8646c5a8121383f398208071d405","wire_sha256":null,"page":null}}}},{"method":"resources/directory/read","uri":"skill://berths","fetch":{"method":"POST","url":"https://server.test/mcp","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:d8dc85512e9aa9f4b6621b943a4a0a8fc353ce7bdadf32b5687f71170a8e8619","wire_sha256":null,"page":null}}}}]}],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x2ac953707cd019e4d223e4f74f1e9550c5ff24513e6984a3816ab79d6c020152","\\x2c81d298def551cafb7b9ef2846d78718d23d62f2f088f4363bf55217e86ddae","\\x89aaaec32c28e9aed40587b5327af102c44e8646c5a8121383f398208071d405","\\x9189b56e9364ca2a34bbe788dc9dd9765630a143612bfc5708aba6cce4cbac6e","\\xd8dc85512e9aa9f4b6621b943a4a0a8fc353ce7bdadf32b5687f71170a8e8619","\\xfd10dde791caf111d62b9debfadd3a856fa81d77471a4edb56c2f9482eed5211"}', '2026-12-31 07:05:34.777829+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (16, '\xebc3364162db82715b8ba76235553faa44c6a27f5fefec38f5e15696c765a254', '{"target":"archive.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://archive.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://archive.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:7e793111350f93347a726dc111909f3960333da03ce2cf9c6befb241cf5d5f1e","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://archive.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://archive.test/.well-known/agent-skills/charts.tar.gz":{"method":"GET","url":"https://archive.test/.well-known/agent-skills/charts.tar.gz","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/gzip"},"body":"sha256:600e302cdac9511eaf97debc0a253ae412c109db759ab06217bc38ee60248caf","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://archive.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://archive.test/.well-known/agent-skills/charts.tar.gz","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/gzip"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://archive.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://archive.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://archive.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://archive.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://archive.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://archive.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x600e302cdac9511eaf97debc0a253ae412c109db759ab06217bc38ee60248caf","\\x7e793111350f93347a726dc111909f3960333da03ce2cf9c6befb241cf5d5f1e"}', '2026-12-31 07:05:34.682396+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (18, '\xc4cf9d9a1a27eb5cf12265f7c9861dad1df13a8cb2ed149f3cf0a26bea2928e5', '{"target":"mends.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://mends.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://mends.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://mends.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://mends.test/.well-known/agent-skills/tides/SKILL.md":{"method":"GET","url":"https://mends.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","wire_sha256":null,"page":null}}}},"superseded":[],"heads":[{"method":"HEAD","url":"https://mends.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://mends.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://mends.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://mends.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://mends.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","\\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5"}', '2026-12-31 07:05:34.815406+00');
INSERT INTO public.evidence OVERRIDING SYSTEM VALUE VALUES (17, '\xdf8e79bbdc56dee569e8214f349c15bebf20fe8510f5cf4067b2dac23433a5d1', '{"target":"breaks.test","limits":{"index_bytes":8388608,"skill_bytes":4194304,"archive_bytes":67108864,"unpacked_bytes":268435456,"archive_members":10000,"entries":2000,"redirects":10,"site_bytes":268435456,"mcp_reads":200,"foreign_requests":null},"robots":[{"method":"GET","url":"https://breaks.test/robots.txt","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"well_known":{"current":{"method":"GET","url":"https://breaks.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","wire_sha256":null,"page":null}}},"old":{"method":"GET","url":"https://breaks.test/.well-known/skills/index.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"artifacts":{"https://breaks.test/.well-known/agent-skills/tides/SKILL.md":{"method":"GET","url":"https://breaks.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","wire_sha256":null,"page":null}}}},"superseded":[{"method":"GET","url":"https://breaks.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"heads":[{"method":"HEAD","url":"https://breaks.test/.well-known/agent-skills/index.json","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"application/json"},"body":null,"wire_sha256":null,"page":null}}},{"method":"HEAD","url":"https://breaks.test/.well-known/agent-skills/tides/SKILL.md","redirects":[],"outcome":{"Ok":{"status":200,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/markdown; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"made_up":{"method":"GET","url":"https://breaks.test/.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},"cors_trials":[],"cataloged":null,"www":{"bare_domain":[],"in_vain":[]}},"mcp":{"documents":[{"method":"GET","url":"https://breaks.test/.well-known/ai-catalog.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/ard.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/mcp/server-card.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/mcp.json","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}},{"method":"GET","url":"https://breaks.test/.well-known/mcp/server-card","redirects":[],"outcome":{"Ok":{"status":404,"headers":{"access-control-allow-origin":"","cache-control":"","content-type":"text/html; charset=utf-8"},"body":null,"wire_sha256":null,"page":null}}}],"conversations":[],"cut_short":false,"named_indexes":[],"www":{"bare_domain":[],"in_vain":[]}}}', '{"\\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","\\x5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11"}', '2026-12-31 07:05:34.83526+00');


--
-- Data for Name: exclusions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.exclusions OVERRIDING SYSTEM VALUE VALUES (1, 'private.test', NULL, 'asked by mail', '2026-12-31 07:05:36.836557+00');


--
-- Data for Name: export_files; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: facet_counts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.facet_counts VALUES (1, 'list', 'fault:well-known:digest-mismatch', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'client:opencode:accepts', 2);
INSERT INTO public.facet_counts VALUES (1, 'list', 'format:v0.1.0', 2);
INSERT INTO public.facet_counts VALUES (1, 'list', 'rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.', 6);
INSERT INTO public.facet_counts VALUES (1, 'list', 'stage:conclusive', 10);
INSERT INTO public.facet_counts VALUES (1, 'list', 'rejection:skills-cli:It skips a skill that fails its digest, and does not say why.', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'client:hermes:accepts', 2);
INSERT INTO public.facet_counts VALUES (1, 'list', 'mcp:serves-skills', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'client:opencode:rejects', 6);
INSERT INTO public.facet_counts VALUES (1, 'list', 'code:digest-mismatch', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'status:valid', 5);
INSERT INTO public.facet_counts VALUES (1, 'list', 'client:hermes:rejects', 6);
INSERT INTO public.facet_counts VALUES (1, 'list', 'client:skills-cli:accepts', 7);
INSERT INTO public.facet_counts VALUES (1, 'list', 'rejection:hermes:It looks for skills only under /.well-known/skills/.', 6);
INSERT INTO public.facet_counts VALUES (1, 'list', 'band:1k-10k', 6);
INSERT INTO public.facet_counts VALUES (1, 'list', 'code:legacy-format', 2);
INSERT INTO public.facet_counts VALUES (1, 'list', 'status:broken', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'mcp:only', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'client:claude-api:uncertain', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'client:skills-cli:rejects', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'client:claude-api:accepts', 8);
INSERT INTO public.facet_counts VALUES (1, 'list', 'cause:unknown', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'stage:installable', 7);
INSERT INTO public.facet_counts VALUES (1, 'list', 'stage:publishing', 8);
INSERT INTO public.facet_counts VALUES (1, 'list', 'fault:well-known:legacy-format', 2);
INSERT INTO public.facet_counts VALUES (1, 'list', 'fault:well-known:digest-mismatch:unknown', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'format:v0.2.0', 6);
INSERT INTO public.facet_counts VALUES (1, 'list', 'status:absent', 2);
INSERT INTO public.facet_counts VALUES (1, 'list', 'stage:well-formed', 7);
INSERT INTO public.facet_counts VALUES (1, 'list', 'stage:verified', 5);
INSERT INTO public.facet_counts VALUES (1, 'list', 'mcp:conclusive', 10);
INSERT INTO public.facet_counts VALUES (1, 'list', 'status:legacy', 2);
INSERT INTO public.facet_counts VALUES (1, 'list', 'status:unreachable', 1);
INSERT INTO public.facet_counts VALUES (1, 'list', 'band:1-1k', 5);
INSERT INTO public.facet_counts VALUES (1, 'list', 'stage:listed', 11);
INSERT INTO public.facet_counts VALUES (1, 'list', 'code:dns-not-found', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'fault:well-known:digest-mismatch:earlier-version', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'fault:well-known:digest-mismatch', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'client:opencode:accepts', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'format:v0.1.0', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.', 7);
INSERT INTO public.facet_counts VALUES (2, 'list', 'stage:conclusive', 10);
INSERT INTO public.facet_counts VALUES (2, 'list', 'rejection:skills-cli:It skips a skill that fails its digest, and does not say why.', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'client:hermes:accepts', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'mcp:serves-skills', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'code:scripts', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'client:opencode:rejects', 7);
INSERT INTO public.facet_counts VALUES (2, 'list', 'code:digest-mismatch', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'status:valid', 6);
INSERT INTO public.facet_counts VALUES (2, 'list', 'client:hermes:rejects', 7);
INSERT INTO public.facet_counts VALUES (2, 'list', 'client:skills-cli:accepts', 7);
INSERT INTO public.facet_counts VALUES (2, 'list', 'rejection:hermes:It looks for skills only under /.well-known/skills/.', 7);
INSERT INTO public.facet_counts VALUES (2, 'list', 'exposure:scripts', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'band:1k-10k', 6);
INSERT INTO public.facet_counts VALUES (2, 'list', 'code:legacy-format', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'status:broken', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'mcp:only', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'client:claude-api:uncertain', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'client:skills-cli:rejects', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'client:claude-api:accepts', 8);
INSERT INTO public.facet_counts VALUES (2, 'list', 'stage:installable', 7);
INSERT INTO public.facet_counts VALUES (2, 'list', 'stage:publishing', 8);
INSERT INTO public.facet_counts VALUES (2, 'list', 'fault:well-known:legacy-format', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'cause:earlier-version', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'format:v0.2.0', 7);
INSERT INTO public.facet_counts VALUES (2, 'list', 'status:absent', 2);
INSERT INTO public.facet_counts VALUES (2, 'list', 'stage:well-formed', 7);
INSERT INTO public.facet_counts VALUES (2, 'list', 'stage:verified', 6);
INSERT INTO public.facet_counts VALUES (2, 'list', 'mcp:conclusive', 10);
INSERT INTO public.facet_counts VALUES (2, 'list', 'status:legacy', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'status:unreachable', 1);
INSERT INTO public.facet_counts VALUES (2, 'list', 'band:1-1k', 5);
INSERT INTO public.facet_counts VALUES (2, 'list', 'stage:listed', 11);
INSERT INTO public.facet_counts VALUES (2, 'list', 'code:dns-not-found', 1);


--
-- Data for Name: fault_lifetimes; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.fault_lifetimes VALUES (1, '[{"code":"legacy-format","channel":"well-known","faults":0,"fixed":0,"unfixed":0,"withdrawn":0,"of_unknown_age":2,"median_days":null,"curve":[]},{"code":"digest-mismatch","channel":"well-known","faults":0,"fixed":0,"unfixed":0,"withdrawn":0,"of_unknown_age":1,"median_days":null,"curve":[]}]');
INSERT INTO public.fault_lifetimes VALUES (2, '[{"code":"digest-mismatch","channel":"well-known","faults":1,"fixed":0,"unfixed":1,"withdrawn":0,"of_unknown_age":1,"median_days":null,"curve":[{"days":0,"at_risk":1,"fixed":0,"censored":1,"surviving":{"share":1.0,"low":0.20654931437723742,"high":1.0}}]},{"code":"legacy-format","channel":"well-known","faults":0,"fixed":0,"unfixed":0,"withdrawn":0,"of_unknown_age":2,"median_days":null,"curve":[]}]');


--
-- Data for Name: fault_spans; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.fault_spans VALUES (1, 'well-known', 'digest-mismatch', '[[6,1,1,"unfixed",false]]');
INSERT INTO public.fault_spans VALUES (1, 'well-known', 'legacy-format', '[[5,1,1,"unfixed",false],[7,1,1,"unfixed",false]]');
INSERT INTO public.fault_spans VALUES (2, 'well-known', 'digest-mismatch', '[[6,1,2,"fixed",false],[3,2,2,"unfixed",true]]');
INSERT INTO public.fault_spans VALUES (2, 'well-known', 'legacy-format', '[[7,1,2,"fixed",false],[5,1,2,"unfixed",false]]');


--
-- Data for Name: histories; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.histories VALUES (2, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://archive.test/.well-known/ai-catalog.json","https://archive.test/.well-known/ard.json","https://archive.test/.well-known/mcp.json","https://archive.test/.well-known/mcp/server-card","https://archive.test/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (3, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://breaks.test/.well-known/ai-catalog.json","https://breaks.test/.well-known/ard.json","https://breaks.test/.well-known/mcp.json","https://breaks.test/.well-known/mcp/server-card","https://breaks.test/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (5, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://legacy.example/.well-known/ai-catalog.json","https://legacy.example/.well-known/ard.json","https://legacy.example/.well-known/mcp.json","https://legacy.example/.well-known/mcp/server-card","https://legacy.example/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (6, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://mends.test/.well-known/ai-catalog.json","https://mends.test/.well-known/ard.json","https://mends.test/.well-known/mcp.json","https://mends.test/.well-known/mcp/server-card","https://mends.test/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (3, 'well-known', '{"channel":"well-known","site":{"status":"broken","publishes":true,"ruleset":2,"format":"v0.2.0","listings":["agent-skills"],"is_broken":true,"bytes":"sha256:ecd1f507ed743f9f0c275f1c82fd17dc0031f02e7a903c0404104aff32922dfd","empty_urls":[]},"listings":{"skills":{"tides":{"agent-skills":{"listed":true,"description":"Explains tides. Use it when a task needs that.","digest":"mismatch","files":{"served":{"snapshot":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","content":null,"knows_modes":true,"artifact":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":false,"exposures":{},"read_under":2,"health":[true,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (7, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://migrates.test/.well-known/ai-catalog.json","https://migrates.test/.well-known/ard.json","https://migrates.test/.well-known/mcp.json","https://migrates.test/.well-known/mcp/server-card","https://migrates.test/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (8, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://private.test/.well-known/ai-catalog.json","https://private.test/.well-known/ard.json","https://private.test/.well-known/mcp.json","https://private.test/.well-known/mcp/server-card","https://private.test/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (9, 'well-known', '{"channel":"well-known","site":{"status":"absent","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://server.test/.well-known/agent-skills/index.json","https://server.test/.well-known/ai-catalog.json","https://server.test/.well-known/ard.json","https://server.test/.well-known/mcp.json","https://server.test/.well-known/mcp/server-card","https://server.test/.well-known/skills/index.json"]},"listings":{"skills":{},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (10, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://swaps.test/.well-known/ai-catalog.json","https://swaps.test/.well-known/ard.json","https://swaps.test/.well-known/mcp.json","https://swaps.test/.well-known/mcp/server-card","https://swaps.test/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (7, 'well-known', '{"channel":"well-known","site":{"status":"valid","publishes":true,"ruleset":2,"format":"v0.2.0","listings":["agent-skills"],"is_broken":false,"bytes":"sha256:ba2e4bc08712f6097a965015419d15ee794af75bd6a7af941e35136e00d68401","empty_urls":[]},"listings":{"skills":{"tides":{"agent-skills":{"listed":true,"description":"Explains tides. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0},"skills":{"listed":false,"description":"Explains tides. Use it when a task needs that.","digest":"none","files":{"served":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (11, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://withdraws.test/.well-known/ai-catalog.json","https://withdraws.test/.well-known/ard.json","https://withdraws.test/.well-known/mcp.json","https://withdraws.test/.well-known/mcp/server-card","https://withdraws.test/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (1, 'well-known', '{"channel":"well-known","site":{"status":"valid","publishes":true,"ruleset":2,"format":"v0.2.0","listings":["agent-skills"],"is_broken":false,"bytes":"sha256:ba2e4bc08712f6097a965015419d15ee794af75bd6a7af941e35136e00d68401","empty_urls":[]},"listings":{"skills":{"tides":{"agent-skills":{"listed":true,"description":"Explains tides. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (1, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://adopts.test/.well-known/ai-catalog.json","https://adopts.test/.well-known/ard.json","https://adopts.test/.well-known/mcp.json","https://adopts.test/.well-known/mcp/server-card","https://adopts.test/.well-known/mcp/server-card.json"]},"listings":{"skills":{},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (2, 'well-known', '{"channel":"well-known","site":{"status":"valid","publishes":true,"ruleset":2,"format":"v0.2.0","listings":["agent-skills"],"is_broken":false,"bytes":"sha256:b0da9ffde01a2446f300b883be3b8e06d2cf723c19a5707388ca9a3e3fec7636","empty_urls":[]},"listings":{"skills":{"charts":{"agent-skills":{"listed":true,"description":"Explains charts. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662","content":"sha256:7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662","knows_modes":true,"artifact":"sha256:600e302cdac9511eaf97debc0a253ae412c109db759ab06217bc38ee60248caf","is_archive":true,"supporting":null},"sound":{"snapshot":"sha256:7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662","content":"sha256:7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662","knows_modes":true,"artifact":"sha256:600e302cdac9511eaf97debc0a253ae412c109db759ab06217bc38ee60248caf","is_archive":true,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{"scripts":{"values":["scripts/plot.sh"],"count":1}},"read_under":2,"health":[false,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (5, 'well-known', '{"channel":"well-known","site":{"status":"legacy","publishes":true,"ruleset":2,"format":"v0.1.0","listings":["skills"],"is_broken":false,"bytes":"sha256:ee8c993a196edebbabbf382766889a50f55af828838eb10597269e3956bca407","empty_urls":[]},"listings":{"skills":{"tides":{"skills":{"listed":true,"description":"Explains tides. Use it when a task needs that.","digest":"none","files":{"served":{"snapshot":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","content":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","knows_modes":true,"artifact":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","content":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","knows_modes":true,"artifact":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (6, 'well-known', '{"channel":"well-known","site":{"status":"valid","publishes":true,"ruleset":2,"format":"v0.2.0","listings":["agent-skills"],"is_broken":false,"bytes":"sha256:ba2e4bc08712f6097a965015419d15ee794af75bd6a7af941e35136e00d68401","empty_urls":[]},"listings":{"skills":{"tides":{"agent-skills":{"listed":true,"description":"Explains tides. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (8, 'well-known', '{"channel":"well-known","site":{"status":"valid","publishes":true,"ruleset":2,"format":"v0.2.0","listings":["agent-skills"],"is_broken":false,"bytes":"sha256:c943e81aac07e853e0c3d7822371196bc6284fb1a0f9cae70782b78354e88163","empty_urls":[]},"listings":{"skills":{"secrets":{"agent-skills":{"listed":true,"description":"Explains secrets. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f","content":"sha256:48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f","knows_modes":true,"artifact":"sha256:e5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f","content":"sha256:48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f","knows_modes":true,"artifact":"sha256:e5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (9, 'mcp', '{"channel":"mcp","site":{"status":"not-probed","publishes":true,"ruleset":2,"format":null,"listings":["mcp"],"is_broken":false,"bytes":"sha256:a65d9ed74da631b6009052ee79929db9f7c11451af08e75fdac02ec568116871","empty_urls":[]},"listings":{"skills":{"berths":{"mcp":{"listed":true,"description":"Explains berths. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:f8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50","content":"sha256:f8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50","knows_modes":true,"artifact":"sha256:c1f6f28b06540e0bdfbe16e578fe69046f6bba98e50dbf53321af171e6419c49","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:f8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50","content":"sha256:f8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50","knows_modes":true,"artifact":"sha256:c1f6f28b06540e0bdfbe16e578fe69046f6bba98e50dbf53321af171e6419c49","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}}},"known":["mcp"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (10, 'well-known', '{"channel":"well-known","site":{"status":"valid","publishes":true,"ruleset":2,"format":"v0.2.0","listings":["agent-skills"],"is_broken":false,"bytes":"sha256:57ab066b4b3228df01a07f011525a13e89b243f153f3980e8f652ee1a179c9ca","empty_urls":[]},"listings":{"skills":{"tides":{"agent-skills":{"listed":false,"description":"Explains tides. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}},"winds":{"agent-skills":{"listed":true,"description":"Explains winds. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe","content":"sha256:7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe","knows_modes":true,"artifact":"sha256:32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe","content":"sha256:7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe","knows_modes":true,"artifact":"sha256:32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);
INSERT INTO public.histories VALUES (11, 'well-known', '{"channel":"well-known","site":{"status":"absent","publishes":false,"ruleset":2,"format":null,"listings":[],"is_broken":false,"bytes":"sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","empty_urls":["https://withdraws.test/.well-known/agent-skills/index.json","https://withdraws.test/.well-known/ai-catalog.json","https://withdraws.test/.well-known/ard.json","https://withdraws.test/.well-known/mcp.json","https://withdraws.test/.well-known/mcp/server-card","https://withdraws.test/.well-known/mcp/server-card.json","https://withdraws.test/.well-known/skills/index.json"]},"listings":{"skills":{"tides":{"agent-skills":{"listed":true,"description":"Explains tides. Use it when a task needs that.","digest":"verified","files":{"served":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"sound":{"snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","knows_modes":true,"artifact":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","is_archive":false,"supporting":null},"glimpsed":null,"unkept":null},"is_intact":true,"exposures":{},"read_under":2,"health":[false,2],"misses":0}}},"known":["agent-skills","skills"]},"doubted":[],"misses":0}', NULL);


--
-- Data for Name: lists; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.lists OVERRIDING SYSTEM VALUE VALUES (1, 'all', 1, NULL, NULL, NULL, NULL);


--
-- Data for Name: marks; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.members VALUES (1, 135064720, 5, 1000);
INSERT INTO public.members VALUES (1, 157023416, 7, 1400);
INSERT INTO public.members VALUES (1, 165750974, 2, 400);
INSERT INTO public.members VALUES (1, 704532545, 9, 1800);
INSERT INTO public.members VALUES (1, 1287411597, 4, 800);
INSERT INTO public.members VALUES (1, 1325050344, 8, 1600);
INSERT INTO public.members VALUES (1, 1366197208, 1, 200);
INSERT INTO public.members VALUES (1, 1373163884, 10, 2000);
INSERT INTO public.members VALUES (1, 1563729205, 3, 600);
INSERT INTO public.members VALUES (1, 1756090506, 11, 2200);
INSERT INTO public.members VALUES (1, 1988286074, 6, 1200);


--
-- Data for Name: publishers; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.publishers VALUES (11, 'withdraws.test', 1756090506);
INSERT INTO public.publishers VALUES (9, 'server.test', 704532545);
INSERT INTO public.publishers VALUES (7, 'migrates.test', 157023416);
INSERT INTO public.publishers VALUES (8, 'private.test', 1325050344);
INSERT INTO public.publishers VALUES (10, 'swaps.test', 1373163884);
INSERT INTO public.publishers VALUES (3, 'breaks.test', 1563729205);
INSERT INTO public.publishers VALUES (6, 'mends.test', 1988286074);
INSERT INTO public.publishers VALUES (5, 'legacy.example', 135064720);
INSERT INTO public.publishers VALUES (2, 'archive.test', 165750974);
INSERT INTO public.publishers VALUES (1, 'adopts.test', 1366197208);


--
-- Data for Name: refusals; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: rejudged; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.rejudged VALUES (1, 2, 2, 6, '2026-12-31 07:05:35.939957+00');
INSERT INTO public.rejudged VALUES (1, 3, 2, 3, '2026-12-31 07:05:35.96792+00');
INSERT INTO public.rejudged VALUES (1, 5, 2, 2, '2026-12-31 07:05:35.983533+00');
INSERT INTO public.rejudged VALUES (1, 6, 2, 4, '2026-12-31 07:05:36.043819+00');
INSERT INTO public.rejudged VALUES (1, 7, 2, 2, '2026-12-31 07:05:36.07562+00');
INSERT INTO public.rejudged VALUES (1, 8, 2, 5, '2026-12-31 07:05:36.095635+00');
INSERT INTO public.rejudged VALUES (1, 9, 2, 7, '2026-12-31 07:05:36.114057+00');
INSERT INTO public.rejudged VALUES (1, 10, 2, 3, '2026-12-31 07:05:36.128949+00');
INSERT INTO public.rejudged VALUES (1, 11, 2, 3, '2026-12-31 07:05:36.155662+00');


--
-- Data for Name: reports; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (1, '\x5899295841eab99213b4b986c095275aa302d4417317e0840ecadbb71797286c', 'absent', true, 0, '{"target":"","status":"absent","findings":[],"skills":[],"indexes":[],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (2, '\x9d204a79662e8ec7bcd6da1d92d1835f1b5a51945e0c1a4cb8b174a5437458bb', 'legacy', true, 1, '{"target":"","status":"legacy","findings":[{"code":"legacy-format","severity":"warning","source":"skills","message":"The index is v0.1.0, which has no digests.","fix":"Also publish a v0.2.0 index at `/.well-known/agent-skills/index.json`. Keep the old one for clients that read nothing else.","url":"https:///.well-known/skills/index.json"}],"skills":[{"name":"tides","source":"skills","digest":"none","description":"Explains tides. Use it when a task needs that.","type":null,"url":"https:///.well-known/skills/tides/SKILL.md","declared_digest":null,"actual_digest":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","exposes":[],"clients":{"skills-cli":"accepts","opencode":"accepts","claude-api":"accepts","hermes":"accepts"},"client_reasons":{"skills-cli":"It installs the files, with no digest to verify them by.","opencode":"It downloads the listed files, and checks no digest.","claude-api":"Meets the documented rules.","hermes":"It downloads the listed files, and checks neither a digest nor the frontmatter."}}],"indexes":[{"source":"skills","url":"https:///.well-known/skills/index.json","format":"v0.1.0","sha256":"sha256:4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":{"url":"https:///.well-known/agent-skills/index.json","index_json":"{\n  \"$schema\": \"https://schemas.agentskills.io/discovery/0.2.0/schema.json\",\n  \"skills\": [\n    {\n      \"name\": \"tides\",\n      \"type\": \"skill-md\",\n      \"description\": \"Explains tides. Use it when a task needs that.\",\n      \"url\": \"/.well-known/skills/tides/SKILL.md\",\n      \"digest\": \"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5\"\n    }\n  ]\n}\n","changes":["Converted the index from v0.1.0 to v0.2.0.","Moved the index to https:///.well-known/agent-skills/index.json."],"needs_a_person":["\"tides\": The digest was computed from the file served now. Confirm that it is the intended file."]},"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (3, '\x9f19848ce3b4c9468f64dface43deafb7ec7dfc6d36c82a20c5e9381445ec59c', 'valid', true, 1, '{"target":"","status":"valid","findings":[],"skills":[{"name":"tides","source":"agent-skills","digest":"verified","description":"Explains tides. Use it when a task needs that.","type":"skill-md","url":"https:///.well-known/agent-skills/tides/SKILL.md","declared_digest":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","actual_digest":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","content":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","snapshot":"sha256:797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454","exposes":[],"clients":{"skills-cli":"accepts","opencode":"rejects","claude-api":"accepts","hermes":"rejects"},"client_reasons":{"skills-cli":"It verifies the digest, and installs the skill.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Meets the documented rules.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (4, '\xabf268085c48a86b7505a164d78ccc07121a59c33463ec32b4ff6f750ba3e9d7', 'broken', true, 1, '{"target":"","status":"broken","findings":[{"code":"digest-mismatch","severity":"error","source":"agent-skills","skill":"tides","cause":"unknown","message":"The digest of SKILL.md is declared as sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5, but the bytes served give sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e. The file served is not the one that was hashed.","fix":"If the file served is the intended one, write \"digest\": \"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e\". Compute the digest in the same build that publishes the file.","expected":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","found":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","url":"https:///.well-known/agent-skills/tides/SKILL.md"}],"skills":[{"name":"tides","source":"agent-skills","digest":"mismatch","description":"Explains tides. Use it when a task needs that.","type":"skill-md","url":"https:///.well-known/agent-skills/tides/SKILL.md","declared_digest":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","actual_digest":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","content":null,"snapshot":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","exposes":[],"clients":{"skills-cli":"rejects","opencode":"rejects","claude-api":"uncertain","hermes":"rejects"},"client_reasons":{"skills-cli":"It skips a skill that fails its digest, and does not say why.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Its SKILL.md was not examined.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":{"url":"https:///.well-known/agent-skills/index.json","index_json":"{\n  \"$schema\": \"https://schemas.agentskills.io/discovery/0.2.0/schema.json\",\n  \"skills\": [\n    {\n      \"name\": \"tides\",\n      \"type\": \"skill-md\",\n      \"description\": \"Explains tides. Use it when a task needs that.\",\n      \"url\": \"/.well-known/agent-skills/tides/SKILL.md\",\n      \"digest\": \"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e\"\n    }\n  ]\n}\n","changes":["\"tides\": set `digest`."],"needs_a_person":["\"tides\": The digest was computed from the file served now. Confirm that it is the intended file."]},"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (5, '\xb931b3d9da590423dd96f7516117a7715ce6f0f0920f0097c71353c16bb8f575', 'valid', true, 1, '{"target":"","status":"valid","findings":[],"skills":[{"name":"secrets","source":"agent-skills","digest":"verified","description":"Explains secrets. Use it when a task needs that.","type":"skill-md","url":"https:///.well-known/agent-skills/secrets/SKILL.md","declared_digest":"sha256:7173f99ff97c5cb6f6130d436ae8d1470717b8e47860529c6cf9b0c7584db2be","actual_digest":"sha256:7173f99ff97c5cb6f6130d436ae8d1470717b8e47860529c6cf9b0c7584db2be","content":"sha256:5b3493efc22d0729eddfedc8419216a7fc78255a39b887afe38d7ba67f8ca446","snapshot":"sha256:5b3493efc22d0729eddfedc8419216a7fc78255a39b887afe38d7ba67f8ca446","exposes":[],"clients":{"skills-cli":"accepts","opencode":"rejects","claude-api":"accepts","hermes":"rejects"},"client_reasons":{"skills-cli":"It verifies the digest, and installs the skill.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Meets the documented rules.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:9f377d69230f2ebb61e275ba525e213102737925c2905123eb80de6d22895c67","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/secrets/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/secrets/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (6, '\xbcf02b5e371bae9b1dee6053df60a4fa03d70d2a7d087327617edf1cb1ca38e3', 'valid', true, 1, '{"target":"","status":"valid","findings":[],"skills":[{"name":"charts","source":"agent-skills","digest":"verified","description":"Explains charts. Use it when a task needs that.","type":"archive","url":"https:///.well-known/agent-skills/charts.tar.gz","declared_digest":"sha256:37ae2b10af81cb951b114b6889661f96dde98c588b507e74511dbd663d42919c","actual_digest":"sha256:37ae2b10af81cb951b114b6889661f96dde98c588b507e74511dbd663d42919c","content":"sha256:4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b","snapshot":"sha256:4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b","exposes":[],"clients":{"skills-cli":"accepts","opencode":"rejects","claude-api":"accepts","hermes":"rejects"},"client_reasons":{"skills-cli":"It verifies the digest, and installs the skill.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Meets the documented rules.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:399a2562666b87fed262e478390755b87d11d3b80c7b57e62887c3abe6a2ca8f","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/charts.tar.gz","redirects":[],"status":200,"content_type":"application/gzip"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/charts.tar.gz","redirects":[],"status":200,"content_type":"application/gzip"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (7, '\xf44c1fc00dbe1b3444a83fe4bb53cc725fc067e738fa0bf3a567483c3f8405aa', 'absent', true, 1, '{"target":"","status":"absent","findings":[],"skills":[{"name":"berths","source":"mcp","digest":"verified","description":"Explains berths. Use it when a task needs that.","type":null,"url":"skill://berths/SKILL.md","endpoint":"https:///mcp","declared_digest":"sha256:0489fb6a2e6716cd0ac776b6c58ce5d762a0350bcf14507c37d09e5de0b2370c","actual_digest":"sha256:0489fb6a2e6716cd0ac776b6c58ce5d762a0350bcf14507c37d09e5de0b2370c","content":"sha256:dbb07c27d962a3eddd43a0c29bca6212f5a4a93e07d8dc1e4dc3e09f311f5a53","snapshot":"sha256:dbb07c27d962a3eddd43a0c29bca6212f5a4a93e07d8dc1e4dc3e09f311f5a53","exposes":[],"clients":{"skills-cli":"rejects","opencode":"rejects","claude-api":"accepts","hermes":"rejects"},"client_reasons":{"skills-cli":"It does not read skills over MCP.","opencode":"It does not read skills over MCP.","claude-api":"Meets the documented rules.","hermes":"It does not read skills over MCP."}}],"indexes":[],"mcp":[{"endpoint":"https:///mcp","status":"serves-skills","protocol":"2026-07-28","dialect":"sep-2640","found_in":"https:///.well-known/mcp/server-card.json"}],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"POST","url":"https:///mcp","rpc":"server/discover","redirects":[],"status":200,"content_type":"application/json"},{"method":"POST","url":"https:///mcp","rpc":"skills/list","redirects":[],"status":200,"content_type":"application/json"},{"method":"POST","url":"https:///mcp","rpc":"resources/read","redirects":[],"status":200,"content_type":"application/json"},{"method":"POST","url":"https:///mcp","rpc":"skills/get","redirects":[],"status":200,"content_type":"application/json"},{"method":"POST","url":"https:///mcp","rpc":"resources/directory/read","redirects":[],"status":200,"content_type":"application/json"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (8, '\xb5c85a6eece71a025826a59dfe9c07578c515a770142676361a9cd17ab7506a0', 'unreachable', false, 0, '{"target":"","status":"unreachable","findings":[{"code":"dns-not-found","severity":"unobserved","source":"site","message":"Could not observe the index: the name has no address in DNS.","fix":"Check the spelling, and the domain''s DNS records.","url":"https:///.well-known/agent-skills/index.json"}],"skills":[],"indexes":[],"mcp":[],"mcp_conclusive":false,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":null,"content_type":null,"failure":"dns-not-found"},{"method":"GET","url":"https://www./robots.txt","redirects":[],"status":null,"content_type":null,"failure":"dns-not-found"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (9, '\x18b5e9e453c2dbe871f49143a67cd7c1db2f55589c51d4646980d87a8ece44b5', 'broken', true, 1, '{"target":"","status":"broken","findings":[{"code":"digest-mismatch","severity":"error","source":"agent-skills","skill":"tides","cause":"earlier-version","message":"The digest of SKILL.md is declared as sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5, but the bytes served give sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e. The digest fits bytes that an earlier scan saw here: the file changed, and the index did not.","fix":"If the file served is the intended one, write \"digest\": \"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e\". Compute the digest in the same build that publishes the file.","expected":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","found":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","url":"https:///.well-known/agent-skills/tides/SKILL.md"}],"skills":[{"name":"tides","source":"agent-skills","digest":"mismatch","description":"Explains tides. Use it when a task needs that.","type":"skill-md","url":"https:///.well-known/agent-skills/tides/SKILL.md","declared_digest":"sha256:9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5","actual_digest":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","content":null,"snapshot":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","exposes":[],"clients":{"skills-cli":"rejects","opencode":"rejects","claude-api":"uncertain","hermes":"rejects"},"client_reasons":{"skills-cli":"It skips a skill that fails its digest, and does not say why.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Its SKILL.md was not examined.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:5fa41f8f6798acabd3c133dcb67792438be276c55b0528ab8533b25836400b11","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":{"url":"https:///.well-known/agent-skills/index.json","index_json":"{\n  \"$schema\": \"https://schemas.agentskills.io/discovery/0.2.0/schema.json\",\n  \"skills\": [\n    {\n      \"name\": \"tides\",\n      \"type\": \"skill-md\",\n      \"description\": \"Explains tides. Use it when a task needs that.\",\n      \"url\": \"/.well-known/agent-skills/tides/SKILL.md\",\n      \"digest\": \"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e\"\n    }\n  ]\n}\n","changes":["\"tides\": set `digest`."],"needs_a_person":["\"tides\": The digest was computed from the file served now. Confirm that it is the intended file."]},"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (10, '\x38516c8b2ac17ecc4a3fc61090f3b22aee0ed760a74748d51c770097ea7363ec', 'absent', true, 1, '{"target":"","status":"absent","findings":[],"skills":[{"name":"berths","source":"mcp","digest":"verified","description":"Explains berths. Use it when a task needs that.","type":null,"url":"skill://berths/SKILL.md","endpoint":"https:///mcp","declared_digest":"sha256:c1f6f28b06540e0bdfbe16e578fe69046f6bba98e50dbf53321af171e6419c49","actual_digest":"sha256:c1f6f28b06540e0bdfbe16e578fe69046f6bba98e50dbf53321af171e6419c49","content":"sha256:f8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50","snapshot":"sha256:f8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50","exposes":[],"clients":{"skills-cli":"rejects","opencode":"rejects","claude-api":"accepts","hermes":"rejects"},"client_reasons":{"skills-cli":"It does not read skills over MCP.","opencode":"It does not read skills over MCP.","claude-api":"Meets the documented rules.","hermes":"It does not read skills over MCP."}}],"indexes":[],"mcp":[{"endpoint":"https:///mcp","status":"serves-skills","protocol":"2026-07-28","dialect":"sep-2640","found_in":"https:///.well-known/mcp/server-card.json"}],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"POST","url":"https:///mcp","rpc":"server/discover","redirects":[],"status":200,"content_type":"application/json"},{"method":"POST","url":"https:///mcp","rpc":"skills/list","redirects":[],"status":200,"content_type":"application/json"},{"method":"POST","url":"https:///mcp","rpc":"resources/read","redirects":[],"status":200,"content_type":"application/json"},{"method":"POST","url":"https:///mcp","rpc":"skills/get","redirects":[],"status":200,"content_type":"application/json"},{"method":"POST","url":"https:///mcp","rpc":"resources/directory/read","redirects":[],"status":200,"content_type":"application/json"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (11, '\x6b90dbf6c967d5a6e8a6fbbed9119563176ff292d708df13288c01dbd6c82694', 'legacy', true, 1, '{"target":"","status":"legacy","findings":[{"code":"legacy-format","severity":"warning","source":"skills","message":"The index is v0.1.0, which has no digests.","fix":"Also publish a v0.2.0 index at `/.well-known/agent-skills/index.json`. Keep the old one for clients that read nothing else.","url":"https:///.well-known/skills/index.json"}],"skills":[{"name":"tides","source":"skills","digest":"none","description":"Explains tides. Use it when a task needs that.","type":null,"url":"https:///.well-known/skills/tides/SKILL.md","declared_digest":null,"actual_digest":"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e","content":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","snapshot":"sha256:221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2","exposes":[],"clients":{"skills-cli":"accepts","opencode":"accepts","claude-api":"accepts","hermes":"accepts"},"client_reasons":{"skills-cli":"It installs the files, with no digest to verify them by.","opencode":"It downloads the listed files, and checks no digest.","claude-api":"Meets the documented rules.","hermes":"It downloads the listed files, and checks neither a digest nor the frontmatter."}}],"indexes":[{"source":"skills","url":"https:///.well-known/skills/index.json","format":"v0.1.0","sha256":"sha256:4f91bd67a2a7083254e45045d67c80127a7691857c6a9f5128d19afc9b8ab144","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":{"url":"https:///.well-known/agent-skills/index.json","index_json":"{\n  \"$schema\": \"https://schemas.agentskills.io/discovery/0.2.0/schema.json\",\n  \"skills\": [\n    {\n      \"name\": \"tides\",\n      \"type\": \"skill-md\",\n      \"description\": \"Explains tides. Use it when a task needs that.\",\n      \"url\": \"/.well-known/skills/tides/SKILL.md\",\n      \"digest\": \"sha256:38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e\"\n    }\n  ]\n}\n","changes":["Converted the index from v0.1.0 to v0.2.0.","Moved the index to https:///.well-known/agent-skills/index.json."],"needs_a_person":["\"tides\": The digest was computed from the file served now. Confirm that it is the intended file."]},"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/skills/tides/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (12, '\x9f0c2e75c26e145f8221efc817f6e49ce730052262b587ba24c3e7f16cb93bd3', 'valid', true, 1, '{"target":"","status":"valid","findings":[{"code":"scripts","severity":"info","source":"agent-skills","skill":"charts","message":"It carries scripts or executables: scripts/plot.sh.","fix":"Nothing. Say in SKILL.md what they do.","found":"scripts/plot.sh"}],"skills":[{"name":"charts","source":"agent-skills","digest":"verified","description":"Explains charts. Use it when a task needs that.","type":"archive","url":"https:///.well-known/agent-skills/charts.tar.gz","declared_digest":"sha256:600e302cdac9511eaf97debc0a253ae412c109db759ab06217bc38ee60248caf","actual_digest":"sha256:600e302cdac9511eaf97debc0a253ae412c109db759ab06217bc38ee60248caf","content":"sha256:7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662","snapshot":"sha256:7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662","exposes":[{"kind":"scripts","detail":"scripts/plot.sh","items":[{"value":"scripts/plot.sh","file":"scripts/plot.sh"}],"count":1}],"clients":{"skills-cli":"accepts","opencode":"rejects","claude-api":"accepts","hermes":"rejects"},"client_reasons":{"skills-cli":"It verifies the digest, and installs the skill.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Meets the documented rules.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:7e793111350f93347a726dc111909f3960333da03ce2cf9c6befb241cf5d5f1e","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/charts.tar.gz","redirects":[],"status":200,"content_type":"application/gzip"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/charts.tar.gz","redirects":[],"status":200,"content_type":"application/gzip"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (13, '\xcb9c9f0a77fdf1658dc139a5fceac3dd667cfbe492c8ae3430643a25f16b2b56', 'valid', true, 1, '{"target":"","status":"valid","findings":[],"skills":[{"name":"winds","source":"agent-skills","digest":"verified","description":"Explains winds. Use it when a task needs that.","type":"skill-md","url":"https:///.well-known/agent-skills/winds/SKILL.md","declared_digest":"sha256:32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac","actual_digest":"sha256:32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac","content":"sha256:7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe","snapshot":"sha256:7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe","exposes":[],"clients":{"skills-cli":"accepts","opencode":"rejects","claude-api":"accepts","hermes":"rejects"},"client_reasons":{"skills-cli":"It verifies the digest, and installs the skill.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Meets the documented rules.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:8ee602b848a4b5c130c06d9ec410e69c3f68f08bc2373fc907263d11ad811e8a","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/winds/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/winds/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');
INSERT INTO public.reports OVERRIDING SYSTEM VALUE VALUES (14, '\xff4e25e80b94cd0c7e3ee5cd3b894254fe8ca8c68e33d44aa19da748fe7f8d18', 'valid', true, 1, '{"target":"","status":"valid","findings":[],"skills":[{"name":"secrets","source":"agent-skills","digest":"verified","description":"Explains secrets. Use it when a task needs that.","type":"skill-md","url":"https:///.well-known/agent-skills/secrets/SKILL.md","declared_digest":"sha256:e5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e","actual_digest":"sha256:e5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e","content":"sha256:48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f","snapshot":"sha256:48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f","exposes":[],"clients":{"skills-cli":"accepts","opencode":"rejects","claude-api":"accepts","hermes":"rejects"},"client_reasons":{"skills-cli":"It verifies the digest, and installs the skill.","opencode":"It reads only entries whose `files` lists paths, as in v0.1.0.","claude-api":"Meets the documented rules.","hermes":"It looks for skills only under /.well-known/skills/."}}],"indexes":[{"source":"agent-skills","url":"https:///.well-known/agent-skills/index.json","format":"v0.2.0","sha256":"sha256:d15f9b827945b7e14eecad5f3b37da15b7d14379b8ae8f09a0c80f18f0f7c0ba","entries":1,"decides_status":true}],"mcp":[],"mcp_conclusive":true,"platform":null,"links":[],"correction":null,"requests":[{"method":"GET","url":"https:///robots.txt","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"GET","url":"https:///.well-known/skills/index.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/secrets/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"HEAD","url":"https:///.well-known/agent-skills/index.json","redirects":[],"status":200,"content_type":"application/json"},{"method":"HEAD","url":"https:///.well-known/agent-skills/secrets/SKILL.md","redirects":[],"status":200,"content_type":"text/markdown; charset=utf-8"},{"method":"GET","url":"https:///.well-known/agent-skills/skillcensus-no-such-skill/SKILL.md","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ai-catalog.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/ard.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp.json","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"},{"method":"GET","url":"https:///.well-known/mcp/server-card","redirects":[],"status":404,"content_type":"text/html; charset=utf-8"}]}');


--
-- Data for Name: results_1; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 1, 1, 1, 200, NULL);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 11, 3, 2, 2200, 1);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 9, 7, 3, 1800, 2);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 7, 2, 4, 1400, 3);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 3, 3, 5, 600, 6);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 10, 3, 2, 2000, 5);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 8, 5, 2, 1600, 4);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 6, 4, 6, 1200, 7);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 2, 6, 5, 400, 9);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.352808+00', 1, 5, 2, 7, 1000, 8);
INSERT INTO public.results_1 VALUES ('2026-12-31 07:05:33.606775+00', 1, 4, 8, 8, 800, NULL);


--
-- Data for Name: results_2; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 11, 1, 9, 2200, NULL);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 7, 3, 10, 1400, 10);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 1, 3, 11, 200, 11);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 8, 14, 10, 1600, 13);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 10, 13, 10, 2000, 14);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 5, 11, 12, 1000, 12);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 9, 10, 13, 1800, 15);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 2, 12, 14, 400, 16);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 6, 3, 10, 1200, 18);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:34.87494+00', 2, 3, 9, 15, 600, 17);
INSERT INTO public.results_2 VALUES ('2026-12-31 07:05:35.174066+00', 2, 4, 8, 16, 800, NULL);


--
-- Data for Name: rolls; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.rolls VALUES (1, 'well-known', '\xee0f', '\xec0d', '{"5":{"faults":{"legacy-format":1}},"6":{"faults":{"digest-mismatch":3}},"7":{"faults":{"legacy-format":1}}}');
INSERT INTO public.rolls VALUES (1, 'mcp', '\xee0f', '\x0002', '{}');
INSERT INTO public.rolls VALUES (2, 'well-known', '\xee0f', '\xee05', '{"3":{"faults":{"digest-mismatch":3}},"5":{"faults":{"legacy-format":1}}}');
INSERT INTO public.rolls VALUES (2, 'mcp', '\xee0f', '\x0002', '{}');


--
-- Data for Name: scans; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.scans OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, 'complete', '{"limits": {"entries": 2000, "mcp_reads": 200, "redirects": 10, "site_bytes": 268435456, "index_bytes": 8388608, "skill_bytes": 4194304, "archive_bytes": 67108864, "unpacked_bytes": 268435456, "archive_members": 10000, "foreign_requests": null}, "channels": ["well-known", "mcp"], "obey_robots": true}', '{}', 2, '2026-12-31 07:05:32.584824+00', '2026-12-31 07:05:33.831185+00', NULL, NULL, 0, true, '{}', '00:00:00', '{"mcp": {"serving": 1, "adoption": {"low": 0.017876213095072896, "high": 0.4041500267952385, "count": 1, "share": 0.1, "denominator": 10}, "conclusive": 10}, "bands": {"1-1k": {"funnel": {"listed": 5, "verified": 2, "conclusive": 4, "publishing": 3, "installable": 3, "well_formed": 3}, "adoption": {"low": 0.30064184258240184, "high": 0.9544127391902995, "count": 3, "share": 0.75, "denominator": 4}}, "1k-10k": {"funnel": {"listed": 6, "verified": 3, "conclusive": 6, "publishing": 5, "installable": 4, "well_formed": 4}, "adoption": {"low": 0.43649717781352976, "high": 0.9699466302516933, "count": 5, "share": 0.8333333333333334, "denominator": 6}}}, "panel": null, "funnel": {"listed": 11, "verified": 5, "conclusive": 10, "publishing": 8, "installable": 7, "well_formed": 7}, "skills": {"listed": 9, "clients": {"hermes": {"accepts": 2, "rejects": 6}, "opencode": {"accepts": 2, "rejects": 6}, "claude-api": {"accepts": 8, "uncertain": 1}, "skills-cli": {"accepts": 7, "rejects": 1}}, "digests": {"none": 2, "mismatch": 1, "verified": 6}, "over_mcp": 1, "exposures": {}, "name_shared": 0, "distinct_contents": 4}, "strata": {}, "adoption": {"low": 0.4901624715366418, "high": 0.9433178485456248, "count": 8, "share": 0.8, "denominator": 10}, "generated": 0, "distinct_indexes": 8, "adoption_without_platforms": {"low": 0.4901624715366418, "high": 0.9433178485456248, "count": 8, "share": 0.8, "denominator": 10}}', NULL, NULL, 1, NULL, NULL, 119, 26524, 14, NULL);
INSERT INTO public.scans OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, 'complete', '{"limits": {"entries": 2000, "mcp_reads": 200, "redirects": 10, "site_bytes": 268435456, "index_bytes": 8388608, "skill_bytes": 4194304, "archive_bytes": 67108864, "unpacked_bytes": 268435456, "archive_members": 10000, "foreign_requests": null}, "channels": ["well-known", "mcp"], "obey_robots": true}', '{}', 2, '2026-12-31 07:05:34.28505+00', '2026-12-31 07:05:35.429324+00', NULL, NULL, 0, true, '{}', '00:00:00', '{"mcp": {"serving": 1, "adoption": {"low": 0.017876213095072896, "high": 0.4041500267952385, "count": 1, "share": 0.1, "denominator": 10}, "conclusive": 10}, "bands": {"1-1k": {"funnel": {"listed": 5, "verified": 2, "conclusive": 4, "publishing": 4, "installable": 3, "well_formed": 3}, "adoption": {"low": 0.5101091635454027, "high": 1.0, "count": 4, "share": 1.0, "denominator": 4}}, "1k-10k": {"funnel": {"listed": 6, "verified": 4, "conclusive": 6, "publishing": 4, "installable": 4, "well_formed": 4}, "adoption": {"low": 0.29999331513839206, "high": 0.9032285888942195, "count": 4, "share": 0.6666666666666666, "denominator": 6}}}, "panel": {"size": 10, "adoption_now": {"low": 0.4901624715366418, "high": 0.9433178485456248, "count": 8, "share": 0.8, "denominator": 10}, "previous_scan": 1, "publishing_now": 8, "adoption_before": {"low": 0.4901624715366418, "high": 0.9433178485456248, "count": 8, "share": 0.8, "denominator": 10}, "publishing_before": 8}, "funnel": {"listed": 11, "verified": 6, "conclusive": 10, "publishing": 8, "installable": 7, "well_formed": 7}, "skills": {"listed": 9, "clients": {"hermes": {"accepts": 1, "rejects": 7}, "opencode": {"accepts": 1, "rejects": 7}, "claude-api": {"accepts": 8, "uncertain": 1}, "skills-cli": {"accepts": 7, "rejects": 1}}, "digests": {"none": 1, "mismatch": 1, "verified": 7}, "over_mcp": 1, "exposures": {"scripts": 1}, "name_shared": 4, "distinct_contents": 6}, "strata": {}, "adoption": {"low": 0.4901624715366418, "high": 0.9433178485456248, "count": 8, "share": 0.8, "denominator": 10}, "generated": 0, "distinct_indexes": 8, "adoption_without_platforms": {"low": 0.4901624715366418, "high": 0.9433178485456248, "count": 8, "share": 0.8, "denominator": 10}}', NULL, NULL, 2, NULL, NULL, 119, 26804, 14, NULL);


--
-- Data for Name: served_digests; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.served_digests VALUES (11, 'tides', '\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 1);
INSERT INTO public.served_digests VALUES (9, 'berths', '\x0489fb6a2e6716cd0ac776b6c58ce5d762a0350bcf14507c37d09e5de0b2370c', 1);
INSERT INTO public.served_digests VALUES (7, 'tides', '\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 1);
INSERT INTO public.served_digests VALUES (8, 'secrets', '\x7173f99ff97c5cb6f6130d436ae8d1470717b8e47860529c6cf9b0c7584db2be', 1);
INSERT INTO public.served_digests VALUES (10, 'tides', '\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 1);
INSERT INTO public.served_digests VALUES (3, 'tides', '\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 1);
INSERT INTO public.served_digests VALUES (6, 'tides', '\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e', 1);
INSERT INTO public.served_digests VALUES (5, 'tides', '\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 1);
INSERT INTO public.served_digests VALUES (2, 'charts', '\x37ae2b10af81cb951b114b6889661f96dde98c588b507e74511dbd663d42919c', 1);
INSERT INTO public.served_digests VALUES (1, 'tides', '\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 2);
INSERT INTO public.served_digests VALUES (8, 'secrets', '\xe5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e', 2);
INSERT INTO public.served_digests VALUES (5, 'tides', '\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e', 2);
INSERT INTO public.served_digests VALUES (10, 'winds', '\x32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac', 2);
INSERT INTO public.served_digests VALUES (9, 'berths', '\xc1f6f28b06540e0bdfbe16e578fe69046f6bba98e50dbf53321af171e6419c49', 2);
INSERT INTO public.served_digests VALUES (2, 'charts', '\x600e302cdac9511eaf97debc0a253ae412c109db759ab06217bc38ee60248caf', 2);
INSERT INTO public.served_digests VALUES (6, 'tides', '\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 2);
INSERT INTO public.served_digests VALUES (3, 'tides', '\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e', 2);


--
-- Data for Name: shared_names; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.shared_names VALUES (2, 'tides');
INSERT INTO public.shared_names VALUES (NULL, 'tides');


--
-- Data for Name: skill_cohorts; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.skill_cohorts VALUES (1, '{channel:mcp,client:claude-api:accepts,digest:verified,distinct:true,source:mcp}', 1, '{7}');
INSERT INTO public.skill_cohorts VALUES (1, '{channel:well-known,client:claude-api:accepts,client:hermes:accepts,client:opencode:accepts,client:skills-cli:accepts,digest:none,source:skills}', 2, '{3,5}');
INSERT INTO public.skill_cohorts VALUES (1, '{channel:well-known,client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,digest:verified,distinct:true,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",source:agent-skills}', 3, '{1,2,6}');
INSERT INTO public.skill_cohorts VALUES (1, '{channel:well-known,client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,digest:verified,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",source:agent-skills}', 2, '{8,9}');
INSERT INTO public.skill_cohorts VALUES (1, '{channel:well-known,client:claude-api:uncertain,client:hermes:rejects,client:opencode:rejects,client:skills-cli:rejects,digest:mismatch,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.","rejection:skills-cli:It skips a skill that fails its digest, and does not say why.",source:agent-skills}', 1, '{4}');
INSERT INTO public.skill_cohorts VALUES (2, '{channel:mcp,client:claude-api:accepts,digest:verified,distinct:true,source:mcp}', 1, '{7}');
INSERT INTO public.skill_cohorts VALUES (2, '{channel:well-known,client:claude-api:accepts,client:hermes:accepts,client:opencode:accepts,client:skills-cli:accepts,digest:none,distinct:true,source:skills,name-shared:true}', 1, '{3}');
INSERT INTO public.skill_cohorts VALUES (2, '{channel:well-known,client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,digest:verified,distinct:true,exposure:scripts,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",source:agent-skills}', 1, '{1}');
INSERT INTO public.skill_cohorts VALUES (2, '{channel:well-known,client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,digest:verified,distinct:true,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",source:agent-skills,name-shared:true}', 1, '{10}');
INSERT INTO public.skill_cohorts VALUES (2, '{channel:well-known,client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,digest:verified,distinct:true,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",source:agent-skills}', 2, '{6,19}');
INSERT INTO public.skill_cohorts VALUES (2, '{channel:well-known,client:claude-api:accepts,client:hermes:rejects,client:opencode:rejects,client:skills-cli:accepts,digest:verified,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.",source:agent-skills,name-shared:true}', 2, '{4,5}');
INSERT INTO public.skill_cohorts VALUES (2, '{channel:well-known,client:claude-api:uncertain,client:hermes:rejects,client:opencode:rejects,client:skills-cli:rejects,digest:mismatch,"rejection:hermes:It looks for skills only under /.well-known/skills/.","rejection:opencode:It reads only entries whose `files` lists paths, as in v0.1.0.","rejection:skills-cli:It skips a skill that fails its digest, and does not say why.",source:agent-skills}', 1, '{2}');


--
-- Data for Name: skill_versions; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.skill_versions VALUES (1, 1, 1, '\x4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b', '2026-12-31 07:05:33.352808+00', '\x4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b', NULL, 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (2, 1, 1, '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '2026-12-31 07:05:33.352808+00', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', NULL, 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (3, 1, 1, '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '2026-12-31 07:05:33.352808+00', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', NULL, 'skills', NULL);
INSERT INTO public.skill_versions VALUES (4, 1, 1, '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', '2026-12-31 07:05:33.352808+00', '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', NULL, 'agent-skills', 'digest-mismatch');
INSERT INTO public.skill_versions VALUES (5, 1, 1, '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '2026-12-31 07:05:33.352808+00', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', NULL, 'skills', NULL);
INSERT INTO public.skill_versions VALUES (6, 1, 1, '\x5b3493efc22d0729eddfedc8419216a7fc78255a39b887afe38d7ba67f8ca446', '2026-12-31 07:05:33.352808+00', '\x5b3493efc22d0729eddfedc8419216a7fc78255a39b887afe38d7ba67f8ca446', NULL, 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (7, 1, 1, '\xdbb07c27d962a3eddd43a0c29bca6212f5a4a93e07d8dc1e4dc3e09f311f5a53', '2026-12-31 07:05:33.352808+00', '\xdbb07c27d962a3eddd43a0c29bca6212f5a4a93e07d8dc1e4dc3e09f311f5a53', NULL, 'mcp', NULL);
INSERT INTO public.skill_versions VALUES (8, 1, 1, '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '2026-12-31 07:05:33.352808+00', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', NULL, 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (9, 1, 1, '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '2026-12-31 07:05:33.352808+00', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', NULL, 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (10, 2, 1, '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '2026-12-31 07:05:34.87494+00', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', NULL, 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (1, 2, 2, '\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', '2026-12-31 07:05:34.87494+00', '\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', '\x4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b', 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (2, 2, 2, '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', '2026-12-31 07:05:34.87494+00', '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', 'agent-skills', 'digest-mismatch');
INSERT INTO public.skill_versions VALUES (3, 2, 2, '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', '2026-12-31 07:05:34.87494+00', '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', 'skills', NULL);
INSERT INTO public.skill_versions VALUES (4, 2, 2, '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '2026-12-31 07:05:34.87494+00', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (6, 2, 2, '\x48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f', '2026-12-31 07:05:34.87494+00', '\x48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f', '\x5b3493efc22d0729eddfedc8419216a7fc78255a39b887afe38d7ba67f8ca446', 'agent-skills', NULL);
INSERT INTO public.skill_versions VALUES (7, 2, 2, '\xf8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50', '2026-12-31 07:05:34.87494+00', '\xf8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50', '\xdbb07c27d962a3eddd43a0c29bca6212f5a4a93e07d8dc1e4dc3e09f311f5a53', 'mcp', NULL);
INSERT INTO public.skill_versions VALUES (19, 2, 1, '\x7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe', '2026-12-31 07:05:34.87494+00', '\x7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe', NULL, 'agent-skills', NULL);


--
-- Data for Name: skills; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (10, 1, 'well-known', 'tides', 'agent-skills', 'Explains tides. Use it when a task needs that.', 'verified', '{}', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true, '2026-12-31 07:05:34.87494+00', 2, '''a'':7,19 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''read'':23 ''tabl'' ''table'':25 ''task'':8,20 ''that'':10,22 ''the'':24 ''tide'' ''tides'':1,3,12,15 ''use'':4,16 ''when'':6,18', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (1, 2, 'well-known', 'charts', 'agent-skills', 'Explains charts. Use it when a task needs that.', 'verified', '{scripts}', '\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', true, '2026-12-31 07:05:33.352808+00', 2, '''a'':7,19 ''chart'' ''charts'':1,3,12,15 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''follow'':23 ''in'':26 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''order'':27 ''step'' ''steps'':25 ''task'':8,20 ''that'':10,22 ''the'':24 ''use'':4,16 ''when'':6,18', '\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (2, 3, 'well-known', 'tides', 'agent-skills', 'Explains tides. Use it when a task needs that.', 'mismatch', '{}', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true, '2026-12-31 07:05:33.352808+00', 2, '''a'':7,19 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''read'':23 ''tabl'' ''table'':25 ''task'':8,20 ''that'':10,22 ''the'':24 ''tide'' ''tides'':1,3,12,15 ''use'':4,16 ''when'':6,18', '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', false);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (3, 5, 'well-known', 'tides', 'skills', 'Explains tides. Use it when a task needs that.', 'none', '{}', '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', true, '2026-12-31 07:05:33.352808+00', 2, '''a'':7,19 ''almanac'':25 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''read'':23 ''task'':8,20 ''that'':10,22 ''the'':24 ''tide'' ''tides'':1,3,12,15 ''use'':4,16 ''when'':6,18', '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (4, 6, 'well-known', 'tides', 'agent-skills', 'Explains tides. Use it when a task needs that.', 'verified', '{}', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true, '2026-12-31 07:05:33.352808+00', 2, '''a'':7,19 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''read'':23 ''tabl'' ''table'':25 ''task'':8,20 ''that'':10,22 ''the'':24 ''tide'' ''tides'':1,3,12,15 ''use'':4,16 ''when'':6,18', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (5, 7, 'well-known', 'tides', 'agent-skills', 'Explains tides. Use it when a task needs that.', 'verified', '{}', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true, '2026-12-31 07:05:33.352808+00', 2, '''a'':7,19 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''read'':23 ''tabl'' ''table'':25 ''task'':8,20 ''that'':10,22 ''the'':24 ''tide'' ''tides'':1,3,12,15 ''use'':4,16 ''when'':6,18', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (6, 8, 'well-known', 'secrets', 'agent-skills', 'Explains secrets. Use it when a task needs that.', 'verified', '{}', '\x48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f', true, '2026-12-31 07:05:33.352808+00', 2, '''2'':24 ''a'':7,19 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''hush'':23 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''secret'' ''secrets'':1,3,12,15 ''task'':8,20 ''that'':10,22 ''use'':4,16 ''when'':6,18', '\x48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (7, 9, 'mcp', 'berths', 'mcp', 'Explains berths. Use it when a task needs that.', 'verified', '{}', '\xf8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50', true, '2026-12-31 07:05:33.352808+00', 2, '''2'':26 ''a'':7,19 ''at'':24 ''berth'' ''berths'':1,3,12,15 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''it'':5,17 ''moor'':23 ''name'':11 ''need'' ''needs'':9,21 ''pier'':25 ''task'':8,20 ''that'':10,22 ''use'':4,16 ''when'':6,18', '\xf8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (8, 10, 'well-known', 'tides', 'agent-skills', 'Explains tides. Use it when a task needs that.', 'verified', '{}', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', false, '2026-12-31 07:05:33.352808+00', 1, '''a'':7,19 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''read'':23 ''tabl'' ''table'':25 ''task'':8,20 ''that'':10,22 ''the'':24 ''tide'' ''tides'':1,3,12,15 ''use'':4,16 ''when'':6,18', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (19, 10, 'well-known', 'winds', 'agent-skills', 'Explains winds. Use it when a task needs that.', 'verified', '{}', '\x7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe', true, '2026-12-31 07:05:34.87494+00', 2, '''a'':7,19 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''follow'':23 ''in'':26 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''order'':27 ''step'' ''steps'':25 ''task'':8,20 ''that'':10,22 ''the'':24 ''use'':4,16 ''when'':6,18 ''wind'' ''winds'':1,3,12,15', '\x7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe', true);
INSERT INTO public.skills OVERRIDING SYSTEM VALUE VALUES (9, 11, 'well-known', 'tides', 'agent-skills', 'Explains tides. Use it when a task needs that.', 'verified', '{}', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', false, '2026-12-31 07:05:33.352808+00', 1, '''a'':7,19 ''descript'' ''description'':13 ''explain'' ''explains'':2,14 ''it'':5,17 ''name'':11 ''need'' ''needs'':9,21 ''read'':23 ''tabl'' ''table'':25 ''task'':8,20 ''that'':10,22 ''the'':24 ''tide'' ''tides'':1,3,12,15 ''use'':4,16 ''when'':6,18', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', true);


--
-- Data for Name: snapshot_files; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.snapshot_files VALUES ('\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', 0, 'SKILL.md', '\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 99, false, true);
INSERT INTO public.snapshot_files VALUES ('\xdbb07c27d962a3eddd43a0c29bca6212f5a4a93e07d8dc1e4dc3e09f311f5a53', 0, 'SKILL.md', '\x0489fb6a2e6716cd0ac776b6c58ce5d762a0350bcf14507c37d09e5de0b2370c', 101, false, true);
INSERT INTO public.snapshot_files VALUES ('\x5b3493efc22d0729eddfedc8419216a7fc78255a39b887afe38d7ba67f8ca446', 0, 'SKILL.md', '\x7173f99ff97c5cb6f6130d436ae8d1470717b8e47860529c6cf9b0c7584db2be', 95, false, true);
INSERT INTO public.snapshot_files VALUES ('\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', 0, 'SKILL.md', '\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e', 101, false, true);
INSERT INTO public.snapshot_files VALUES ('\x4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b', 0, 'SKILL.md', '\x9dbae14ef75df6c07e015c15da6edf4bd078dbf8f5fb15da340787402f6440c7', 112, false, true);
INSERT INTO public.snapshot_files VALUES ('\x4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b', 1, 'logo.png', '\x854e4b5f04c08dd7a8df75e0c0c9ce444f353bf1385a8a7ddbc9c73c4181ce0b', 6, false, false);
INSERT INTO public.snapshot_files VALUES ('\x4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b', 2, 'references/ports.md', '\xbadf076915787ca80f789c625d06adb866a2927cf28c041e7573c0fd66f07ac3', 26, false, true);
INSERT INTO public.snapshot_files VALUES ('\x48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f', 0, 'SKILL.md', '\xe5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e', 95, false, true);
INSERT INTO public.snapshot_files VALUES ('\x7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe', 0, 'SKILL.md', '\x32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac', 110, false, true);
INSERT INTO public.snapshot_files VALUES ('\xf8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50', 0, 'SKILL.md', '\xc1f6f28b06540e0bdfbe16e578fe69046f6bba98e50dbf53321af171e6419c49', 101, false, true);
INSERT INTO public.snapshot_files VALUES ('\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', 0, 'SKILL.md', '\x9dbae14ef75df6c07e015c15da6edf4bd078dbf8f5fb15da340787402f6440c7', 112, false, true);
INSERT INTO public.snapshot_files VALUES ('\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', 1, 'logo.png', '\x854e4b5f04c08dd7a8df75e0c0c9ce444f353bf1385a8a7ddbc9c73c4181ce0b', 6, false, false);
INSERT INTO public.snapshot_files VALUES ('\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', 2, 'references/ports.md', '\x542263acf75809f7f42e2ce10c7e27fc446fd6dc938953546e408dfa13e7d33e', 26, false, true);
INSERT INTO public.snapshot_files VALUES ('\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', 3, 'scripts/plot.sh', '\xe4a2a96468109180ebab604bed8db98111f6f660e92cc6d3098f0e5d45555623', 20, false, true);


--
-- Data for Name: snapshots; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.snapshots VALUES ('\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454', '''a'':9 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''it'':7 ''name'':1 ''need'' ''needs'':11 ''read'':13 ''tabl'' ''table'':15 ''task'':10 ''that'':12 ''the'':14 ''tide'' ''tides'':2,5 ''use'':6 ''when'':8', '\x797b66276fffd758ca1173cf4acd6771da35840d09531abf7b548c0015016454');
INSERT INTO public.snapshots VALUES ('\xdbb07c27d962a3eddd43a0c29bca6212f5a4a93e07d8dc1e4dc3e09f311f5a53', '''1'':16 ''a'':9 ''at'':14 ''berth'' ''berths'':2,5 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''it'':7 ''moor'':13 ''name'':1 ''need'' ''needs'':11 ''pier'':15 ''task'':10 ''that'':12 ''use'':6 ''when'':8', '\xdbb07c27d962a3eddd43a0c29bca6212f5a4a93e07d8dc1e4dc3e09f311f5a53');
INSERT INTO public.snapshots VALUES ('\x5b3493efc22d0729eddfedc8419216a7fc78255a39b887afe38d7ba67f8ca446', '''1'':14 ''a'':9 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''hush'':13 ''it'':7 ''name'':1 ''need'' ''needs'':11 ''secret'' ''secrets'':2,5 ''task'':10 ''that'':12 ''use'':6 ''when'':8', '\x5b3493efc22d0729eddfedc8419216a7fc78255a39b887afe38d7ba67f8ca446');
INSERT INTO public.snapshots VALUES ('\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2', '''a'':9 ''almanac'':15 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''it'':7 ''name'':1 ''need'' ''needs'':11 ''read'':13 ''task'':10 ''that'':12 ''the'':14 ''tide'' ''tides'':2,5 ''use'':6 ''when'':8', '\x221b9b64a89de6d0393335517ca96e8bce5378344cc12109b120d572c21882e2');
INSERT INTO public.snapshots VALUES ('\x4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b', '''a'':9 ''chart'' ''charts'':2,5 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''follow'':13 ''in'':16 ''it'':7 ''name'':1 ''need'' ''needs'':11 ''order'':17 ''step'' ''steps'':15 ''task'':10 ''that'':12 ''the'':14 ''use'':6 ''when'':8', '\x4c9bb4c494ee5e52d569cbd8842d925106cff7ceedfddac8b0391311d456a98b');
INSERT INTO public.snapshots VALUES ('\x48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f', '''2'':14 ''a'':9 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''hush'':13 ''it'':7 ''name'':1 ''need'' ''needs'':11 ''secret'' ''secrets'':2,5 ''task'':10 ''that'':12 ''use'':6 ''when'':8', '\x48c07a449f7417c92cad69be4e2d04b0811327be5e7e2d45fc632bc6a060353f');
INSERT INTO public.snapshots VALUES ('\x7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe', '''a'':9 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''follow'':13 ''in'':16 ''it'':7 ''name'':1 ''need'' ''needs'':11 ''order'':17 ''step'' ''steps'':15 ''task'':10 ''that'':12 ''the'':14 ''use'':6 ''when'':8 ''wind'' ''winds'':2,5', '\x7ac2b284a2b637dc3302ec9925cb55959a6ec2c2f7f05b57d56c20c10d7b60fe');
INSERT INTO public.snapshots VALUES ('\xf8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50', '''2'':16 ''a'':9 ''at'':14 ''berth'' ''berths'':2,5 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''it'':7 ''moor'':13 ''name'':1 ''need'' ''needs'':11 ''pier'':15 ''task'':10 ''that'':12 ''use'':6 ''when'':8', '\xf8404882d80f98f262a1d5463a4113d2914cd3cf788afb43b7c5352453f4ec50');
INSERT INTO public.snapshots VALUES ('\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662', '''a'':9 ''chart'' ''charts'':2,5 ''descript'' ''description'':3 ''explain'' ''explains'':4 ''follow'':13 ''in'':16 ''it'':7 ''name'':1 ''need'' ''needs'':11 ''order'':17 ''step'' ''steps'':15 ''task'':10 ''that'':12 ''the'':14 ''use'':6 ''when'':8', '\x7dae2bca8b4724edebdf171fcfc7d3f64a19a973bc5e70bc00ba68c856640662');


--
-- Data for Name: targets; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.targets VALUES (1, false, 'adopts.test', 'test');
INSERT INTO public.targets VALUES (2, false, 'archive.test', 'test');
INSERT INTO public.targets VALUES (3, false, 'breaks.test', 'test');
INSERT INTO public.targets VALUES (4, false, 'gone.test', 'test');
INSERT INTO public.targets VALUES (5, false, 'legacy.example', 'example');
INSERT INTO public.targets VALUES (6, false, 'mends.test', 'test');
INSERT INTO public.targets VALUES (7, false, 'migrates.test', 'test');
INSERT INTO public.targets VALUES (9, false, 'server.test', 'test');
INSERT INTO public.targets VALUES (10, false, 'swaps.test', 'test');
INSERT INTO public.targets VALUES (11, false, 'withdraws.test', 'test');
INSERT INTO public.targets VALUES (8, true, 'private.test', 'test');


--
-- Data for Name: text_signatures; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.text_signatures VALUES ('\x9e54165e537e13bfb9b9a83cd2b6b0bd01430a5b886adb1cab7a4470f4e15ac5', 0, '\x8fdc621300b2020002048184e90980048986040c00180041d4a86a40205228141448205000c05000050f20440800d061400001058100800200284000216201480250208e3880919502048a012060544105d4062d4910510884384009103bb020349c01a0010a55080048802c09093086e143832e0056018c48900000c104e8424290e00443000021932e0404102c5084a20000c3000302714227100942800800109cb94c1068096e9b02d0008100280402212f4803a6250160000044c1c47011248501b01009c2109a91012038ec080a04251941b02400195900232144205044613f810424441149000c02c8004089315111a72000356e20');
INSERT INTO public.text_signatures VALUES ('\x0489fb6a2e6716cd0ac776b6c58ce5d762a0350bcf14507c37d09e5de0b2370c', 0, '\x8fd062130822020002148184e9090004c886040c00188441d4284a41001328140548205000805000050f20440800d073480041218101000282286000216201580210608a1880819500048a00a064564005d4062d49105008843c040110bba02036dc01a040027508004880a009093887e1438f260056410c58988040c104e8424294e0048b000025932e0405103c5484a20040c10043027142231009520008005091b8481068086e9b02f012818029040221af4003272101e0000044c34c7011248521b0100942109ab00120386c081a04251943b02424116900232104a45844613f810420c01149001c12c80100a9311111a42111357fa0');
INSERT INTO public.text_signatures VALUES ('\x7173f99ff97c5cb6f6130d436ae8d1470717b8e47860529c6cf9b0c7584db2be', 0, '\x8fd062910026020002148186a9090026c886240e000802c1d42a4a4000922814045c215000a05000050f60440800d061400001018101000200284000216201780212218a088081b500849a002070540005d406294910500884b80001123ba020349c01b00002551800d881a009093286e14387260052010cca908002c104e8524390f44483000021932e0404103c5084a30002c50003027142231009520008205090b8481068086e9302f0008100288402292f400326210160000146c14c7851248501b0192942109a900122386c080a25251945b02ca0114820232104415244613b810430c01149124c02c8000089311111a42002756f20');
INSERT INTO public.text_signatures VALUES ('\x38c2ec7a6ff2fb053ae56f153766da9f100ca8fd3190060d033a8bb8740c279e', 0, '\x8fd862110022020002048185a90980048986040c00180141d4a84a40201228140448205000c05000450f28440800d06140000101c100800200284000a16201480250208e2880919502048a0120605c0105d4062949325108843c4019103bb020349c01a0010a55080048802c09093086e143832e0052010c48900000c504e8434290e00643000021933e0404102c5084a21000c11003027942231009420008001095b94c1068096e9382d0008100280402212f4843a6a50160000044c1c47011248501b01029c2109ad1012038ec080a04251941b02400115900232144205044693f810d24c41149000c0288004089315111a62000356e20');
INSERT INTO public.text_signatures VALUES ('\x9dbae14ef75df6c07e015c15da6edf4bd078dbf8f5fb15da340787402f6440c7', 0, '\x8fd06211002602f002078184e92900248886840e00090041d4285a40081228348678295000805400050f2c440820d061400001018100100200a84000216201481210208a08808395880c8a00a070548005f406294950500a843c0083503be020349c05a04012550c004a80280909b486e14383260052030c48984002c114e8424298e8040300002393ae0644102d5085a20000c100cb0271422310294600cc1012b0b86810680c6e9326f0008910280402a13f404326292960000044c1447810248505b0b00b43109eb10320386c080a24251941b0ad009148042325040451c4653b852420401149000c02880000b9311111a62000356e22');
INSERT INTO public.text_signatures VALUES ('\xbadf076915787ca80f789c625d06adb866a2927cf28c041e7573c0fd66f07ac3', 0, '\x0102c6b06a91028185a5d164ca2d512c40501416b20920b542611cc49ab1e21c546b941c44807067354e75cd1ae11a0cf10cb1a68a271915480674c8ed23');
INSERT INTO public.text_signatures VALUES ('\xe5184456ed52e1cb88ece985f970b54c41784da0d3ac3acb61bc4ee1dc9e4d8e', 0, '\x8fd062910026020002048186a90900268886240e000802c1d42aca4000922814045c215000a05000450f60440800d0e1480001018100000300384000216201680212218a088081b500849a002070540005d406294910500984b80001123ba020359c01a00002551800d8812009093286e14387260052010cca900002c114e8524790f40583000021932e0404102c5084a30002c5000302714223100942000a201090f8481068086e9302f0008100288402292f400326210160000146c14c7850248501b0192942109a900122386c880a25251945b02ca0114820232104415244613b810430401149124c02c8000089311111a42002757e20');
INSERT INTO public.text_signatures VALUES ('\x542263acf75809f7f42e2ce10c7e27fc446fd6dc938953546e408dfa13e7d33e', 0, '\x0112c6b06a90028187a5d144ca2d512c40401416a20920b542618cc49ab1621c446bb71c04807067354e65cd1ae91a0cf90cb1a68a2719154c0674c97d23');
INSERT INTO public.text_signatures VALUES ('\xe4a2a96468109180ebab604bed8db98111f6f660e92cc6d3098f0e5d45555623', 0, '\x4510a011e6c1e8188104433dd222828054695c04e61e46340802ea43000342052811d464048050570406284c4950582a50500015853338042e2047406902');
INSERT INTO public.text_signatures VALUES ('\x32efe47a42a82f761d7de0824f90bae238cece0741ae2a8f7841a43e529047ac', 0, '\x8fd0621100a3029002078184e98900048886040c00090041d4285a40821228348678205000805000050f20440824d861400001018100100202a84200216201481210208a08808395880c8a00a070548005f4062949105008843c0081503ba0283c9c05a04012550c004a80280949b486e14383260052011c48900200c114e8424298ea140300002393ae0444102d5085a20000c1008b027142231029c600c80012b0b868106a0c6e9326f0008910280402213f404b26292960000044c1447850248505b0b20942149eb10320386c080a04251945b0ad109148042325040450c4653b852420401149000c028a0000a9311111a62000376e22');
INSERT INTO public.text_signatures VALUES ('\xc1f6f28b06540e0bdfbe16e578fe69046f6bba98e50dbf53321af171e6419c49', 0, '\x8fd062130822020002048184e90900048886040c00188441d428ca41001328140548205000805000450f20440800d0f3480041218100000282386000216201480210608a1880819500048a00a060564005dc062d49105009843c040110bba02037dc01a0400275080048802009093087e1438f260056410c58980040c114e8424694e0040b000025932e0405102c5484a20040c1014302714223100942100a001091b8481068086e9b02f012818029040221af4003272101e0000044c34c7010248521b0100942109ab00120386c881a04251943b02424116900232104a45044613f810420401149001c12c80100a9311111a42101357ea0');


--
-- Data for Name: tld_totals; Type: TABLE DATA; Schema: public; Owner: -
--

INSERT INTO public.tld_totals VALUES (1, 'test', 10, '{"funnel": {"listed": 10, "verified": 5, "conclusive": 9, "publishing": 7, "installable": 6, "well_formed": 6}, "adoption": {"low": 0.45258896910698887, "high": 0.9367748928821533, "count": 7, "share": 0.7777777777777778, "denominator": 9}}');
INSERT INTO public.tld_totals VALUES (1, 'example', 1, '{"funnel": {"listed": 1, "verified": 0, "conclusive": 1, "publishing": 1, "installable": 1, "well_formed": 1}, "adoption": {"low": 0.20654931437723745, "high": 1.0, "count": 1, "share": 1.0, "denominator": 1}}');
INSERT INTO public.tld_totals VALUES (2, 'test', 10, '{"funnel": {"listed": 10, "verified": 6, "conclusive": 9, "publishing": 7, "installable": 6, "well_formed": 6}, "adoption": {"low": 0.45258896910698887, "high": 0.9367748928821533, "count": 7, "share": 0.7777777777777778, "denominator": 9}}');
INSERT INTO public.tld_totals VALUES (2, 'example', 1, '{"funnel": {"listed": 1, "verified": 0, "conclusive": 1, "publishing": 1, "installable": 1, "well_formed": 1}, "adoption": {"low": 0.20654931437723745, "high": 1.0, "count": 1, "share": 1.0, "denominator": 1}}');


--
-- Data for Name: waiting; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Data for Name: workers; Type: TABLE DATA; Schema: public; Owner: -
--



--
-- Name: job_queues_id_seq; Type: SEQUENCE SET; Schema: graphile_worker; Owner: -
--

SELECT pg_catalog.setval('graphile_worker.job_queues_id_seq', 1, false);


--
-- Name: jobs_id_seq1; Type: SEQUENCE SET; Schema: graphile_worker; Owner: -
--

SELECT pg_catalog.setval('graphile_worker.jobs_id_seq1', 5, true);


--
-- Name: tasks_id_seq; Type: SEQUENCE SET; Schema: graphile_worker; Owner: -
--

SELECT pg_catalog.setval('graphile_worker.tasks_id_seq', 2, true);


--
-- Name: batches_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.batches_id_seq', 4, true);


--
-- Name: changes_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.changes_id_seq', 14, true);


--
-- Name: cohorts_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.cohorts_id_seq', 16, true);


--
-- Name: editions_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.editions_id_seq', 1, true);


--
-- Name: evidence_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.evidence_id_seq', 18, true);


--
-- Name: exclusions_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.exclusions_id_seq', 1, true);


--
-- Name: lists_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.lists_id_seq', 1, true);


--
-- Name: reports_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.reports_id_seq', 14, true);


--
-- Name: scans_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.scans_id_seq', 2, true);


--
-- Name: skills_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.skills_id_seq', 20, true);


--
-- Name: targets_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.targets_id_seq', 11, true);


--
-- Name: _private_job_retirements _private_job_retirements_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_job_retirements
    ADD CONSTRAINT _private_job_retirements_pkey PRIMARY KEY (id);


--
-- Name: _private_workers _private_workers_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_workers
    ADD CONSTRAINT _private_workers_pkey PRIMARY KEY (id);


--
-- Name: _private_job_queues job_queues_pkey1; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_job_queues
    ADD CONSTRAINT job_queues_pkey1 PRIMARY KEY (id);


--
-- Name: _private_job_queues job_queues_queue_name_key; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_job_queues
    ADD CONSTRAINT job_queues_queue_name_key UNIQUE (queue_name);


--
-- Name: _private_jobs jobs_key_key1; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_jobs
    ADD CONSTRAINT jobs_key_key1 UNIQUE (key);


--
-- Name: _private_jobs jobs_pkey1; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_jobs
    ADD CONSTRAINT jobs_pkey1 PRIMARY KEY (id);


--
-- Name: _private_known_crontabs known_crontabs_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_known_crontabs
    ADD CONSTRAINT known_crontabs_pkey PRIMARY KEY (identifier);


--
-- Name: migrations migrations_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (id);


--
-- Name: _private_tasks tasks_identifier_key; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_tasks
    ADD CONSTRAINT tasks_identifier_key UNIQUE (identifier);


--
-- Name: _private_tasks tasks_pkey; Type: CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_tasks
    ADD CONSTRAINT tasks_pkey PRIMARY KEY (id);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: batches batches_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_pkey PRIMARY KEY (id);


--
-- Name: bodies bodies_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.bodies
    ADD CONSTRAINT bodies_pkey PRIMARY KEY (sha256);


--
-- Name: changes changes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (id);


--
-- Name: checks checks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.checks
    ADD CONSTRAINT checks_pkey PRIMARY KEY (id);


--
-- Name: cohorts cohorts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cohorts
    ADD CONSTRAINT cohorts_pkey PRIMARY KEY (id);


--
-- Name: cohorts cohorts_scan_id_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cohorts
    ADD CONSTRAINT cohorts_scan_id_hash_key UNIQUE (scan_id, hash);


--
-- Name: content_sources content_sources_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.content_sources
    ADD CONSTRAINT content_sources_pkey PRIMARY KEY (target_id, source);


--
-- Name: editions editions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.editions
    ADD CONSTRAINT editions_pkey PRIMARY KEY (id);


--
-- Name: edits edits_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.edits
    ADD CONSTRAINT edits_pkey PRIMARY KEY (is_progress, made_in);


--
-- Name: evidence evidence_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.evidence
    ADD CONSTRAINT evidence_hash_key UNIQUE (hash);


--
-- Name: evidence evidence_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.evidence
    ADD CONSTRAINT evidence_pkey PRIMARY KEY (id);


--
-- Name: exclusions exclusions_domain_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.exclusions
    ADD CONSTRAINT exclusions_domain_key UNIQUE (domain);


--
-- Name: exclusions exclusions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.exclusions
    ADD CONSTRAINT exclusions_pkey PRIMARY KEY (id);


--
-- Name: exclusions exclusions_range_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.exclusions
    ADD CONSTRAINT exclusions_range_key UNIQUE (range);


--
-- Name: export_files export_files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.export_files
    ADD CONSTRAINT export_files_pkey PRIMARY KEY (scan_id);


--
-- Name: facet_counts facet_counts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.facet_counts
    ADD CONSTRAINT facet_counts_pkey PRIMARY KEY (scan_id, stratum, facet);


--
-- Name: fault_lifetimes fault_lifetimes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.fault_lifetimes
    ADD CONSTRAINT fault_lifetimes_pkey PRIMARY KEY (scan_id);


--
-- Name: fault_spans fault_spans_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.fault_spans
    ADD CONSTRAINT fault_spans_pkey PRIMARY KEY (scan_id, channel, code);


--
-- Name: histories histories_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.histories
    ADD CONSTRAINT histories_pkey PRIMARY KEY (target_id, channel);


--
-- Name: lists lists_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.lists
    ADD CONSTRAINT lists_name_key UNIQUE (name);


--
-- Name: lists lists_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.lists
    ADD CONSTRAINT lists_pkey PRIMARY KEY (id);


--
-- Name: marks marks_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (key);


--
-- Name: members members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (edition_id, shard, target_id);


--
-- Name: publishers publishers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.publishers
    ADD CONSTRAINT publishers_pkey PRIMARY KEY (target_id);


--
-- Name: refusals refusals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (scan_id, network);


--
-- Name: rejudged rejudged_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rejudged
    ADD CONSTRAINT rejudged_pkey PRIMARY KEY (scan_id, target_id, ruleset);


--
-- Name: reports reports_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_hash_key UNIQUE (hash);


--
-- Name: reports reports_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (id);


--
-- Name: results results_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_pkey PRIMARY KEY (scan_id, target_id);


--
-- Name: results_1 results_1_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.results_1
    ADD CONSTRAINT results_1_pkey PRIMARY KEY (scan_id, target_id);


--
-- Name: results_2 results_2_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.results_2
    ADD CONSTRAINT results_2_pkey PRIMARY KEY (scan_id, target_id);


--
-- Name: rolls rolls_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rolls
    ADD CONSTRAINT rolls_pkey PRIMARY KEY (scan_id, channel);


--
-- Name: scans scans_counted_as_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_counted_as_key UNIQUE (counted_as);


--
-- Name: scans scans_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_pkey PRIMARY KEY (id);


--
-- Name: served_digests served_digests_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.served_digests
    ADD CONSTRAINT served_digests_pkey PRIMARY KEY (target_id, skill, digest);


--
-- Name: skill_versions skill_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.skill_versions
    ADD CONSTRAINT skill_versions_pkey PRIMARY KEY (skill_id, number);


--
-- Name: skills skills_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.skills
    ADD CONSTRAINT skills_pkey PRIMARY KEY (id);


--
-- Name: skills skills_target_id_channel_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.skills
    ADD CONSTRAINT skills_target_id_channel_name_key UNIQUE (target_id, channel, name);


--
-- Name: snapshot_files snapshot_files_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.snapshot_files
    ADD CONSTRAINT snapshot_files_pkey PRIMARY KEY (snapshot, "position");


--
-- Name: snapshots snapshots_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (id);


--
-- Name: targets targets_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.targets
    ADD CONSTRAINT targets_name_key UNIQUE (name);


--
-- Name: targets targets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.targets
    ADD CONSTRAINT targets_pkey PRIMARY KEY (id);


--
-- Name: text_signatures text_signatures_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.text_signatures
    ADD CONSTRAINT text_signatures_pkey PRIMARY KEY (sha256, part);


--
-- Name: workers this worker is older than the database: upgrade it; Type: CHECK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE public.workers
    ADD CONSTRAINT "this worker is older than the database: upgrade it" CHECK ((ruleset IS NOT NULL)) NOT VALID;


--
-- Name: tld_totals tld_totals_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tld_totals
    ADD CONSTRAINT tld_totals_pkey PRIMARY KEY (scan_id, tld);


--
-- Name: waiting waiting_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.waiting
    ADD CONSTRAINT waiting_pkey PRIMARY KEY (scan_id, target_id);


--
-- Name: workers workers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);


--
-- Name: _private_workers_last_heartbeat_at_idx; Type: INDEX; Schema: graphile_worker; Owner: -
--

CREATE INDEX _private_workers_last_heartbeat_at_idx ON graphile_worker._private_workers USING btree (last_heartbeat_at);


--
-- Name: jobs_main_index; Type: INDEX; Schema: graphile_worker; Owner: -
--

CREATE INDEX jobs_main_index ON graphile_worker._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id, job_queue_id) WHERE (is_available = true);


--
-- Name: jobs_no_queue_index; Type: INDEX; Schema: graphile_worker; Owner: -
--

CREATE INDEX jobs_no_queue_index ON graphile_worker._private_jobs USING btree (priority, run_at) INCLUDE (id, task_id) WHERE ((is_available = true) AND (job_queue_id IS NULL));


--
-- Name: batches_by_scan; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX batches_by_scan ON public.batches USING btree (scan_id);


--
-- Name: changes_by_kind; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX changes_by_kind ON public.changes USING btree (kind, id);


--
-- Name: changes_by_scan; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX changes_by_scan ON public.changes USING btree (scan_id, id);


--
-- Name: changes_by_target; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX changes_by_target ON public.changes USING btree (target_id, id);


--
-- Name: checks_by_target; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX checks_by_target ON public.checks USING btree (target, requested_at);


--
-- Name: one_unfinished_scan_a_list; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX one_unfinished_scan_a_list ON public.scans USING btree (list_id) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text, 'paused'::text]));


--
-- Name: publishers_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX publishers_by_name ON public.publishers USING btree (name) INCLUDE (target_id);


--
-- Name: results_by_rank; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_by_rank ON ONLY public.results USING btree (cohort_id, ((rank / 1024))) WHERE (rank IS NOT NULL);


--
-- Name: results_1_cohort_id_expr_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_1_cohort_id_expr_idx ON public.results_1 USING btree (cohort_id, ((rank / 1024))) WHERE (rank IS NOT NULL);


--
-- Name: results_by_cohort; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_by_cohort ON ONLY public.results USING btree (cohort_id, target_id);


--
-- Name: results_1_cohort_id_target_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_1_cohort_id_target_id_idx ON public.results_1 USING btree (cohort_id, target_id);


--
-- Name: results_by_report; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_by_report ON ONLY public.results USING btree (report_id) WHERE (evidence_id IS NOT NULL);


--
-- Name: results_1_report_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_1_report_id_idx ON public.results_1 USING btree (report_id) WHERE (evidence_id IS NOT NULL);


--
-- Name: results_2_cohort_id_expr_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_2_cohort_id_expr_idx ON public.results_2 USING btree (cohort_id, ((rank / 1024))) WHERE (rank IS NOT NULL);


--
-- Name: results_2_cohort_id_target_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_2_cohort_id_target_id_idx ON public.results_2 USING btree (cohort_id, target_id);


--
-- Name: results_2_report_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX results_2_report_id_idx ON public.results_2 USING btree (report_id) WHERE (evidence_id IS NOT NULL);


--
-- Name: shared_names_by_scan; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX shared_names_by_scan ON public.shared_names USING btree (scan_id, name);


--
-- Name: skill_cohorts_by_scan; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX skill_cohorts_by_scan ON public.skill_cohorts USING btree (scan_id);


--
-- Name: skill_versions_by_snapshot; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX skill_versions_by_snapshot ON public.skill_versions USING btree (snapshot) INCLUDE (skill_id);


--
-- Name: skills_by_content; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX skills_by_content ON public.skills USING btree (content, id);


--
-- Name: skills_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX skills_by_name ON public.skills USING btree (name, id) INCLUDE (target_id, channel, digest, exposes, content, listed);


--
-- Name: skills_by_word; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX skills_by_word ON public.skills USING gin (search);


--
-- Name: snapshot_files_by_body; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX snapshot_files_by_body ON public.snapshot_files USING btree (sha256) INCLUDE (snapshot) WHERE has_text;


--
-- Name: snapshots_by_content; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX snapshots_by_content ON public.snapshots USING btree (content);


--
-- Name: targets_by_tld; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX targets_by_tld ON public.targets USING btree (tld, id);


--
-- Name: unfinished_checks; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX unfinished_checks ON public.checks USING btree (requested_at) WHERE (state = ANY (ARRAY['queued'::text, 'running'::text]));


--
-- Name: waiting_by_batch; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX waiting_by_batch ON public.waiting USING btree (batch_id) WHERE (batch_id IS NOT NULL);


--
-- Name: waiting_to_deal; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX waiting_to_deal ON public.waiting USING btree (scan_id, address, not_before) WHERE (batch_id IS NULL);


--
-- Name: withheld_targets; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX withheld_targets ON public.targets USING btree (id) WHERE withheld;


--
-- Name: results_1_cohort_id_expr_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.results_by_rank ATTACH PARTITION public.results_1_cohort_id_expr_idx;


--
-- Name: results_1_cohort_id_target_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.results_by_cohort ATTACH PARTITION public.results_1_cohort_id_target_id_idx;


--
-- Name: results_1_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.results_pkey ATTACH PARTITION public.results_1_pkey;


--
-- Name: results_1_report_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.results_by_report ATTACH PARTITION public.results_1_report_id_idx;


--
-- Name: results_2_cohort_id_expr_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.results_by_rank ATTACH PARTITION public.results_2_cohort_id_expr_idx;


--
-- Name: results_2_cohort_id_target_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.results_by_cohort ATTACH PARTITION public.results_2_cohort_id_target_id_idx;


--
-- Name: results_2_pkey; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.results_pkey ATTACH PARTITION public.results_2_pkey;


--
-- Name: results_2_report_id_idx; Type: INDEX ATTACH; Schema: public; Owner: -
--

ALTER INDEX public.results_by_report ATTACH PARTITION public.results_2_report_id_idx;


--
-- Name: scans add_partition; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER add_partition AFTER INSERT ON public.scans FOR EACH ROW EXECUTE FUNCTION public.add_partition();


--
-- Name: changes note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.changes FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: editions note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.editions FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: exclusions note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.exclusions FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: fault_lifetimes note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.fault_lifetimes FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: fault_spans note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.fault_spans FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: lists note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.lists FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: marks note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.marks FOR EACH ROW EXECUTE FUNCTION public.note_edit();


--
-- Name: publishers note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT ON public.publishers FOR EACH ROW EXECUTE FUNCTION public.note_edit();


--
-- Name: rejudged note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.rejudged FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: rolls note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.rolls FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: scans note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.scans FOR EACH ROW EXECUTE FUNCTION public.note_edit();


--
-- Name: shared_names note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.shared_names FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: skill_cohorts note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.skill_cohorts FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: skill_versions note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.skill_versions FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: skills note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.skills FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: targets note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER UPDATE ON public.targets FOR EACH ROW EXECUTE FUNCTION public.note_edit();


--
-- Name: tld_totals note_edit; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_edit AFTER INSERT OR DELETE OR UPDATE ON public.tld_totals FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: targets note_new_targets; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_new_targets AFTER INSERT ON public.targets FOR EACH STATEMENT EXECUTE FUNCTION public.note_edit();


--
-- Name: _private_job_retirements _private_job_retirements_id_fkey; Type: FK CONSTRAINT; Schema: graphile_worker; Owner: -
--

ALTER TABLE ONLY graphile_worker._private_job_retirements
    ADD CONSTRAINT _private_job_retirements_id_fkey FOREIGN KEY (id) REFERENCES graphile_worker._private_jobs(id) ON DELETE CASCADE;


--
-- Name: batches batches_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.batches
    ADD CONSTRAINT batches_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: changes changes_previous_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_previous_scan_id_fkey FOREIGN KEY (previous_scan_id) REFERENCES public.scans(id);


--
-- Name: changes changes_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: changes changes_target_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_target_id_fkey FOREIGN KEY (target_id) REFERENCES public.targets(id);


--
-- Name: cohorts cohorts_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cohorts
    ADD CONSTRAINT cohorts_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: editions editions_list_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.editions
    ADD CONSTRAINT editions_list_id_fkey FOREIGN KEY (list_id) REFERENCES public.lists(id);


--
-- Name: export_files export_files_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.export_files
    ADD CONSTRAINT export_files_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: facet_counts facet_counts_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.facet_counts
    ADD CONSTRAINT facet_counts_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: fault_lifetimes fault_lifetimes_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.fault_lifetimes
    ADD CONSTRAINT fault_lifetimes_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id) ON DELETE CASCADE;


--
-- Name: fault_spans fault_spans_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.fault_spans
    ADD CONSTRAINT fault_spans_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id) ON DELETE CASCADE;


--
-- Name: lists lists_edition_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.lists
    ADD CONSTRAINT lists_edition_id_fkey FOREIGN KEY (edition_id) REFERENCES public.editions(id);


--
-- Name: publishers publishers_target_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.publishers
    ADD CONSTRAINT publishers_target_id_fkey FOREIGN KEY (target_id) REFERENCES public.targets(id);


--
-- Name: refusals refusals_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: rejudged rejudged_report_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rejudged
    ADD CONSTRAINT rejudged_report_id_fkey FOREIGN KEY (report_id) REFERENCES public.reports(id);


--
-- Name: rejudged rejudged_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rejudged
    ADD CONSTRAINT rejudged_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: rejudged rejudged_target_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rejudged
    ADD CONSTRAINT rejudged_target_id_fkey FOREIGN KEY (target_id) REFERENCES public.targets(id);


--
-- Name: rolls rolls_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rolls
    ADD CONSTRAINT rolls_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id) ON DELETE CASCADE;


--
-- Name: scans scans_edition_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_edition_id_fkey FOREIGN KEY (edition_id) REFERENCES public.editions(id);


--
-- Name: scans scans_list_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scans
    ADD CONSTRAINT scans_list_id_fkey FOREIGN KEY (list_id) REFERENCES public.lists(id);


--
-- Name: shared_names shared_names_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.shared_names
    ADD CONSTRAINT shared_names_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: skill_cohorts skill_cohorts_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.skill_cohorts
    ADD CONSTRAINT skill_cohorts_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id) ON DELETE CASCADE;


--
-- Name: tld_totals tld_totals_scan_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.tld_totals
    ADD CONSTRAINT tld_totals_scan_id_fkey FOREIGN KEY (scan_id) REFERENCES public.scans(id);


--
-- Name: _private_job_queues; Type: ROW SECURITY; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_job_queues ENABLE ROW LEVEL SECURITY;

--
-- Name: _private_jobs; Type: ROW SECURITY; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_jobs ENABLE ROW LEVEL SECURITY;

--
-- Name: _private_known_crontabs; Type: ROW SECURITY; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_known_crontabs ENABLE ROW LEVEL SECURITY;

--
-- Name: _private_tasks; Type: ROW SECURITY; Schema: graphile_worker; Owner: -
--

ALTER TABLE graphile_worker._private_tasks ENABLE ROW LEVEL SECURITY;

--
-- PostgreSQL database dump complete
--


