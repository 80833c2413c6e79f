-- What players report of each other, until an operator dismisses it. A repeat replaces the earlier one.
CREATE TABLE complaints (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    reporter bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    accused bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    note text NOT NULL,
    -- The accused's last lines of chat as the gateway heard them, so that they cannot be made up.
    lines text[] NOT NULL,
    UNIQUE (reporter, accused)
);
