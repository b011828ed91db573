/** The schema, oldest first. A store records how many it has had, so a released entry is never edited. */
export const MIGRATIONS: readonly { name: string; sql: string }[] = [
  {
    name: "logs, work and posts",
    // JSON is kept as text: the hash chain covers the stored bytes, and jsonb refuses some outside text.
    sql: `
      create table logs (
        id text primary key,
        version integer not null,
        head text not null,
        ledger text not null
      );
      create table events (
        log_id text not null references logs,
        version integer not null,
        incident_id text,
        body text not null,
        hash text not null,
        primary key (log_id, version)
      );
      create index events_of_incident on events (incident_id, version);
      create table incidents (
        id text primary key,
        position serial unique,
        log_id text not null references logs,
        subject text not null,
        open boolean not null,
        state text not null,
        version integer not null
      );
      create index changed_incidents on incidents (log_id, version);
      create index open_incidents on incidents (log_id) where open;
      create index incidents_of_subject on incidents (log_id, subject);
      create table messages (id text primary key, source text not null);
      create table work (
        key text primary key,
        lane text not null,
        kind text not null,
        subject text not null,
        due_at double precision not null,
        urgent boolean not null,
        revision integer not null default 1,
        failures integer not null default 0,
        retry_at timestamptz,
        job_id text,
        started boolean not null default false,
        held_until timestamptz
      );
      create index work_in_line on work (lane, urgent, due_at, key) where job_id is null;
      create index work_of_job on work (job_id) where job_id is not null;
      create table posts (
        key text primary key,
        channel text not null,
        ts text,
        digest text,
        tries integer not null default 0,
        posting_until timestamptz
      );
      create index posts_at on posts (ts);
      create table doubted_posts (stem text primary key);
      create table paces (method text primary key, clear_at timestamptz not null);
      create table digests (id serial primary key, due_at double precision not null, entries text not null);
      create table spending (day integer primary key, usd double precision not null);
      create table takeovers (id serial primary key, ends_at double precision not null, shift text not null);
      create table notices (
        id serial primary key,
        topic text not null,
        due_at double precision not null,
        count integer not null,
        lines text not null
      );
      create index notices_of_topic on notices (topic, id);
      create table last_words (subject text primary key, word text not null, at double precision not null);
      create table commanding_locks (cause text primary key, reason text not null, since double precision not null);
    `,
  },
  {
    name: "notice a rollback or a clock step",
    sql: `
      alter table posts add nonce text;
      delete from paces;
      alter table paces add taken_at timestamptz not null default now();
      create table last_seen (clock text primary key, at double precision not null);
    `,
  },
  {
    name: "follow a vehicle through a rename",
    sql: "create table vehicles (position integer primary key, vehicle text not null);",
  },
  {
    name: "leases and retries move to BullMQ",
    sql: `
      update work set job_id = null;
      drop index work_in_line;
      alter table work
        drop column failures, drop column retry_at, drop column started, drop column held_until,
        add column handed_urgent boolean, add column handed_at double precision;
    `,
  },
  {
    name: "name jobs for what they do",
    sql: `
      update work set kind = renamed, key = overlay(key placing renamed from 3 for length(kind))
      from (values
        ('wake', 'runTimers'), ('watch', 'runDetectors'), ('guard', 'checkFlightRules'),
        ('draw', 'postCard'), ('enclose', 'postAttachments'), ('rule', 'postRuleCard'),
        ('ring', 'syncPager'), ('ringForNotice', 'pageForNotice')
      ) as names (released, renamed)
      where kind = released;
      delete from work where kind = 'gaps';
    `,
  },
  {
    name: "keep the ephemeris sent for each vehicle",
    sql: "create table ephemerides (log_id text primary key, digest text not null, summary text not null, source text not null);",
  },
  {
    name: "compress each new CDM",
    sql: "create table cdms (id text primary key, deflated bytea not null);",
  },
  {
    name: "keep mission notes added in Slack",
    sql: "create table mission_notes (id serial primary key, ends_at double precision not null, ended_by text, note text not null);",
  },
];
