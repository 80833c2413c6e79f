-- Changes of players' item totals. `amount` is signed, and `intent` names the message that caused it.
CREATE TABLE item_history (
    id bigint GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL DEFAULT now(),
    player bigint NOT NULL,
    amount integer NOT NULL,
    world text COLLATE "C" NOT NULL,
    item text NOT NULL,
    intent text NOT NULL
);
CREATE INDEX item_history_by_player ON item_history (player, at);
CREATE INDEX item_history_by_time ON item_history (at);

-- Rows before `starts_at` count as gone, whether or not they have been deleted yet. It only moves forward.
CREATE TABLE history_window (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    starts_at timestamptz NOT NULL
);
INSERT INTO history_window (starts_at) VALUES ('-infinity');

CREATE TABLE rollbacks (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    -- What was asked for, in words.
    scope text NOT NULL,
    undoes bigint,
    -- The time of its oldest edit. Once the window has passed this, it cannot be undone.
    reaches timestamptz NOT NULL,
    edits integer NOT NULL DEFAULT 0,
    restored integer NOT NULL DEFAULT 0,
    skipped integer NOT NULL DEFAULT 0,
    finished boolean NOT NULL DEFAULT false
);

-- What rollbacks have made of an edit in `history`. An edit with no mark stands.
CREATE TABLE marks (
    edit bigint PRIMARY KEY,
    -- The edit's time and cell again, which spares `history` an index by id.
    at timestamptz NOT NULL,
    world text COLLATE "C" NOT NULL,
    x smallint NOT NULL,
    y smallint NOT NULL,
    z smallint NOT NULL,
    struck boolean NOT NULL,
    -- The last one to strike it or let it stand again.
    rollback bigint,
    -- {block, style, generated}: what the cell would hold without this edit and those after it. Kept here because
    -- the earlier edits that it follows from are pruned first.
    beneath bigint[] NOT NULL
);
CREATE INDEX marks_by_rollback ON marks (rollback);
CREATE INDEX marks_by_time ON marks (at);
