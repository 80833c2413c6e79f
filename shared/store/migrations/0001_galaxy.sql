CREATE TABLE galaxy (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    -- Seed, options, generator version and the content that shapes terrain. Text, since jsonb reorders keys.
    recipe text NOT NULL,
    preset text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Append-only: an id keeps its meaning even if its block leaves the content.
CREATE TABLE block_ids (
    id integer PRIMARY KEY CHECK (id BETWEEN 0 AND 65535),
    key text NOT NULL UNIQUE
);
INSERT INTO block_ids VALUES (0, 'air');

-- A world's owner, and so the route to it. `claim` is null while it has none.
CREATE TABLE worlds (
    id text COLLATE "C" PRIMARY KEY,
    epoch bigint NOT NULL DEFAULT 0,
    claim uuid,
    batch bigint NOT NULL DEFAULT 0,
    -- The claim that closed it, by which a repeated closing commit is told from a fenced one.
    closed_claim uuid,
    pool text,
    shard text,
    node text,
    host text,
    port integer,
    heartbeat_at timestamptz,
    -- For a world that keeps crashing: how often in a row, and until when no director opens it.
    crashes integer NOT NULL DEFAULT 0,
    held_until timestamptz,
    stats jsonb NOT NULL DEFAULT '{}'
) WITH (fillfactor = 20);

-- Apart from `worlds`, so that gateways never wait on a commit's row lock.
CREATE TABLE wants (
    world text COLLATE "C" PRIMARY KEY,
    at timestamptz NOT NULL
);

CREATE TABLE pools (
    name text PRIMARY KEY,
    seen_at timestamptz NOT NULL,
    shards jsonb NOT NULL,
    nodes jsonb NOT NULL,
    -- It has a warm shard, or one is starting.
    has_room boolean NOT NULL
);

-- Pools, and Ray nodes by id, that get no new world and give up those that they have.
CREATE TABLE drains (
    kind text NOT NULL CHECK (kind IN ('pool', 'node')),
    name text NOT NULL,
    PRIMARY KEY (kind, name)
);

-- An operator's wish that a world change shard. It is spent once the epoch has risen.
CREATE TABLE moves (
    world text COLLATE "C" PRIMARY KEY,
    epoch bigint NOT NULL,
    pool text,
    node text,
    until timestamptz NOT NULL
);

CREATE TABLE accounts (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    name_key text NOT NULL UNIQUE,
    token_hash bytea NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Written by gateways. A new login raises both counters; a resume raises the ticket alone.
CREATE TABLE logins (
    player bigint PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    login bigint NOT NULL,
    ticket bigint NOT NULL,
    address inet NOT NULL,
    at timestamptz NOT NULL
);

-- After its first insert, written only by the owner of `world`.
CREATE TABLE players (
    id bigint PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    world text COLLATE "C" NOT NULL,
    x double precision,
    y double precision,
    z double precision,
    yaw real NOT NULL DEFAULT 0,
    pitch real NOT NULL DEFAULT 0,
    present boolean NOT NULL DEFAULT false,
    -- One element a slot: null, or [item, amount, shape, tint, glow].
    inventory jsonb NOT NULL,
    login bigint NOT NULL DEFAULT 0,
    seq bigint NOT NULL DEFAULT 0,
    refusals jsonb NOT NULL DEFAULT '{}',
    -- Health, oxygen, hunger and energy; empty if all are full.
    vitals jsonb NOT NULL DEFAULT '[]',
    -- Knowledge, blueprints, ship, missions and the like. A save replaces only the keys that its release knows.
    progress jsonb NOT NULL DEFAULT '{}',
    saved_at timestamptz NOT NULL DEFAULT now(),
    -- When `login` or `seq` last changed.
    acted_at timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);

-- Cells that differ from the generated ones. `cell` counts through the chunk in X, Z, Y order.
CREATE TABLE deltas (
    world text COLLATE "C" NOT NULL,
    cx smallint NOT NULL,
    cz smallint NOT NULL,
    section smallint NOT NULL,
    cell smallint NOT NULL,
    block integer NOT NULL,
    style bigint NOT NULL,
    PRIMARY KEY (world, cx, cz, section, cell)
);

-- What those containers hold that are not empty, with slots as in an inventory.
CREATE TABLE containers (
    world text COLLATE "C" NOT NULL,
    x smallint NOT NULL,
    y smallint NOT NULL,
    z smallint NOT NULL,
    slots jsonb NOT NULL,
    PRIMARY KEY (world, x, z, y)
);

-- Bases, beacons and the like. One counts only while its owner has an account and, but for a factory, its cell holds
-- `block`.
CREATE TABLE landmarks (
    world text COLLATE "C" NOT NULL,
    x smallint NOT NULL,
    y smallint NOT NULL,
    z smallint NOT NULL,
    kind text NOT NULL,
    block integer NOT NULL,
    owner bigint NOT NULL,
    label text NOT NULL,
    PRIMARY KEY (world, x, z, y)
);
CREATE INDEX landmarks_by_owner ON landmarks (owner);

-- What a world must remember beside its cells: timers of liquids, fire and plants, loot that is rolled, a set sky.
CREATE TABLE notes (
    world text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    value jsonb NOT NULL,
    PRIMARY KEY (world, key)
);

-- Every change of a cell: an edit, or what a rollback wrote. Within one cell, `id` gives the order. Each index is
-- paid for by every commit, so `id` has none.
CREATE TABLE history (
    id bigint GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL DEFAULT now(),
    player bigint,
    rollback bigint,
    style_before bigint NOT NULL,
    style_after bigint NOT NULL,
    block_before integer NOT NULL,
    block_after integer NOT NULL,
    x smallint NOT NULL,
    y smallint NOT NULL,
    z smallint NOT NULL,
    -- Whether that side is what the generator puts there, so that going back to it leaves no delta.
    generated_before boolean NOT NULL,
    generated_after boolean NOT NULL,
    world text COLLATE "C" NOT NULL
);
CREATE INDEX history_by_place ON history (world, x, z, y);
CREATE INDEX history_by_player ON history (player, at) WHERE player IS NOT NULL;
CREATE INDEX history_by_time ON history (at);

CREATE TABLE bans (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name_key text,
    network cidr,
    note text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    until timestamptz,
    CHECK ((name_key IS NULL) <> (network IS NULL))
);

-- One commit of one world. Returns 'applied', 'repeated' or 'fenced', and raises if it cannot apply wholly.
CREATE FUNCTION commit_world(
    of_world text, by_claim uuid, number bigint, closing boolean, new_stats jsonb, changes jsonb, saves jsonb,
    items jsonb, new_containers jsonb, new_landmarks jsonb, new_notes jsonb, cheats jsonb, letters jsonb, errands jsonb
) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    saved integer;
    container containers;
    landmark landmarks;
    note record;
BEGIN
    -- The fence is a write: it holds the row's lock until the end, so no claim can slip in after the check.
    UPDATE worlds SET
        batch = number,
        heartbeat_at = now(),
        stats = coalesce(new_stats, stats),
        claim = CASE WHEN closing THEN NULL ELSE claim END,
        closed_claim = CASE WHEN closing THEN claim ELSE closed_claim END
    WHERE id = of_world AND claim = by_claim AND batch = number - 1;
    IF NOT FOUND THEN
        -- A write as well: its commit waits for a synchronous standby, which the first try's may not have done.
        UPDATE worlds SET heartbeat_at = now()
        WHERE id = of_world AND (claim = by_claim AND batch = number OR closing AND closed_claim = by_claim);
        RETURN CASE WHEN FOUND THEN 'repeated' ELSE 'fenced' END;
    END IF;

    IF changes <> '[]' THEN
        WITH listed AS (
            SELECT n, (c->0)::smallint AS x, (c->1)::smallint AS y, (c->2)::smallint AS z,
                (c->>3)::bigint AS player, (c->4)::integer AS block_before, (c->5)::bigint AS style_before,
                (c->6)::integer AS block, (c->7)::bigint AS style, (c->8)::boolean AS generated,
                (c->9)::boolean AS generated_before
            FROM jsonb_array_elements(changes) WITH ORDINALITY AS each (c, n)
        ), logged AS (
            INSERT INTO history (
                world, x, y, z, player, block_before, style_before, generated_before,
                block_after, style_after, generated_after
            )
            SELECT of_world, x, y, z, player, block_before, style_before, generated_before, block, style, generated
            FROM listed ORDER BY n
        ), latest AS (
            SELECT DISTINCT ON (x, y, z) x >> 4 AS cx, z >> 4 AS cz, y >> 4 AS section,
                (((x & 15) << 8) | ((z & 15) << 4) | (y & 15))::smallint AS cell, block, style, generated
            FROM listed ORDER BY x, y, z, n DESC
        ), undone AS (
            -- By row address, found cell by cell: a join could be planned as a scan of the world's every delta.
            DELETE FROM deltas WHERE ctid = ANY (ARRAY (
                SELECT (
                    SELECT d.ctid FROM deltas d
                    WHERE (d.world, d.cx, d.cz, d.section, d.cell) = (of_world, l.cx, l.cz, l.section, l.cell)
                ) FROM latest l WHERE l.generated
            ))
        )
        INSERT INTO deltas SELECT of_world, cx, cz, section, cell, block, style FROM latest WHERE NOT generated
        ON CONFLICT (world, cx, cz, section, cell) DO UPDATE SET block = excluded.block, style = excluded.style;
    END IF;

    IF items <> '[]' THEN
        INSERT INTO item_history (world, player, item, amount, intent)
        SELECT of_world, (i->0)::bigint, i->>1, (i->2)::integer, i->>3 FROM jsonb_array_elements(items) AS each (i);
    END IF;

    -- A row that has only its place is one to delete.
    FOR container IN SELECT * FROM jsonb_populate_recordset(NULL::containers, new_containers) LOOP
        container.world = of_world;
        DELETE FROM containers WHERE (world, x, z, y) = (of_world, container.x, container.z, container.y);
        INSERT INTO containers SELECT container.* WHERE container.slots IS NOT NULL;
    END LOOP;
    FOR landmark IN SELECT * FROM jsonb_populate_recordset(NULL::landmarks, new_landmarks) LOOP
        landmark.world = of_world;
        DELETE FROM landmarks WHERE (world, x, z, y) = (of_world, landmark.x, landmark.z, landmark.y);
        INSERT INTO landmarks SELECT landmark.* WHERE landmark.kind IS NOT NULL;
    END LOOP;
    FOR note IN SELECT * FROM jsonb_each(new_notes) LOOP
        DELETE FROM notes WHERE world = of_world AND key = note.key COLLATE "C";
        INSERT INTO notes SELECT of_world, note.key, note.value WHERE note.value <> 'null';
    END LOOP;

    IF cheats <> '[]' THEN
        INSERT INTO admin_acts (id, token, address, method, path, body, about, status)
        SELECT gen_random_uuid(), '(chat)', of_world, 'CHAT', c->>0, c->>1,
            ARRAY (SELECT jsonb_array_elements_text(c->2)), 200
        FROM jsonb_array_elements(cheats) AS each (c);
    END IF;

    IF saves <> '[]' THEN
        UPDATE players p SET
            world = s.world, x = s.x, y = s.y, z = s.z, yaw = s.yaw, pitch = s.pitch, present = s.present,
            inventory = coalesce(s.inventory, p.inventory), login = coalesce(s.login, p.login),
            seq = coalesce(s.seq, p.seq), refusals = coalesce(s.refusals, p.refusals), saved_at = now(),
            progress = coalesce(p.progress || s.progress, p.progress), vitals = s.vitals,
            acted_at = CASE WHEN (s.login, s.seq) <> (p.login, p.seq) THEN now() ELSE p.acted_at END
        FROM jsonb_populate_recordset(NULL::players, saves) s
        WHERE p.id = s.id AND p.world = of_world;
        GET DIAGNOSTICS saved = ROW_COUNT;
        IF saved <> jsonb_array_length(saves) THEN
            RAISE EXCEPTION 'world % saves a player who is not in it', of_world;
        END IF;
    END IF;

    -- Before the letters, so that no commit waits for its turn while it holds one.
    IF errands <> '[]' THEN
        PERFORM run_errand((e->0)::bigint, e->>1, e->2) FROM jsonb_array_elements(errands) AS each (e);
    END IF;
    IF letters <> '[]' THEN
        DELETE FROM mail USING jsonb_array_elements(letters) AS each (l)
        WHERE (player, id) = ((l->0)::bigint, (l->1)::bigint);
        GET DIAGNOSTICS saved = ROW_COUNT;
        IF saved <> jsonb_array_length(letters) THEN
            RAISE EXCEPTION 'world % delivers a letter that is gone', of_world;
        END IF;
    END IF;
    RETURN 'applied';
END
$$ SET enable_seqscan = off SET plan_cache_mode = force_generic_plan SET jit = off;
