ALTER TABLE accounts
    ADD role text NOT NULL DEFAULT 'player',
    -- Who the operator's identity provider says that this is.
    ADD subject text UNIQUE,
    ADD load_test boolean NOT NULL DEFAULT false,
    ADD muted_until timestamptz;
CREATE INDEX admins ON accounts (id) WHERE role = 'admin';

-- Those whom its scope names.
ALTER TABLE rollbacks ADD players bigint[] NOT NULL DEFAULT '{}';

CREATE TABLE login_history (
    player bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    at timestamptz NOT NULL DEFAULT now(),
    address inet NOT NULL
);
CREATE INDEX login_history_by_player ON login_history (player, at);
CREATE INDEX login_history_by_time ON login_history (at);

-- By name, so that a player can be listed before their first login.
CREATE TABLE allowed (
    name_key text PRIMARY KEY,
    name text NOT NULL
);

-- What operators change while the galaxy runs.
CREATE TABLE policy (
    single boolean PRIMARY KEY DEFAULT true CHECK (single),
    maintenance text NOT NULL DEFAULT 'off',
    maintenance_note text NOT NULL DEFAULT '',
    allow_list boolean NOT NULL DEFAULT false,
    greeting text NOT NULL DEFAULT '',
    -- Those that differ from the preset's.
    rules jsonb NOT NULL DEFAULT '{}'
);
INSERT INTO policy DEFAULT VALUES;

CREATE TABLE admin_tokens (
    name text PRIMARY KEY,
    hash bytea NOT NULL UNIQUE,
    scopes text[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    until timestamptz
);

CREATE TABLE admin_acts (
    id uuid PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    token text NOT NULL,
    address text NOT NULL,
    method text NOT NULL,
    path text NOT NULL,
    body text NOT NULL,
    -- The folded names of the players whom it concerns, by which an erasure finds it.
    about text[] NOT NULL,
    -- Null if its gateway died before it had answered.
    status smallint
);
CREATE INDEX admin_acts_by_time ON admin_acts (at);

CREATE TABLE backups (
    at timestamptz NOT NULL DEFAULT now(),
    place text NOT NULL,
    bytes bigint NOT NULL,
    verified boolean NOT NULL
);
