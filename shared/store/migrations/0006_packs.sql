-- Packs' own files, and what has been compiled from them.
CREATE TABLE pack_blobs (
    -- SHA-256 of the content, before any gzip.
    hash text PRIMARY KEY,
    is_zipped boolean NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE pack_blobs ALTER data SET STORAGE EXTERNAL;

-- The active ones, as their authors wrote them.
CREATE TABLE packs (
    id text PRIMARY KEY,
    -- Its name, hash, size and the rest of its manifest.
    label jsonb NOT NULL,
    -- Hashes by path.
    files jsonb NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    -- The player who sent it in.
    player bigint REFERENCES accounts ON DELETE SET NULL
);

-- All of it can be made again from the packs.
CREATE TABLE pack_generations (
    generation integer PRIMARY KEY,
    -- Shards wait until then, so that gateways have the blobs before clients ask for them.
    due_at timestamptz NOT NULL,
    -- Of the release that compiled it.
    stamp text NOT NULL,
    index text NOT NULL,
    -- Media types by hash.
    blobs jsonb NOT NULL,
    -- What shards read.
    digest bytea NOT NULL,
    -- By pack: what it defines, and what is wrong with it.
    reports jsonb NOT NULL
);

-- Those that wait for approval.
CREATE TABLE pack_submissions (
    hash text PRIMARY KEY,
    player bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    at timestamptz NOT NULL DEFAULT now(),
    label jsonb NOT NULL,
    report jsonb NOT NULL,
    zip bytea NOT NULL
);
ALTER TABLE pack_submissions ALTER zip SET STORAGE EXTERNAL;
