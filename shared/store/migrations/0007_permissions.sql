-- What operators have granted, for plugins' commands. It outlasts a plugin's removal.
CREATE TABLE permissions (
    player bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    permission text NOT NULL,
    PRIMARY KEY (player, permission)
);
