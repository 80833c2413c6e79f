-- A row is one player's wish. Two that mirror each other are an alliance.
CREATE TABLE alliances (
    player bigint REFERENCES accounts ON DELETE CASCADE,
    other bigint REFERENCES accounts ON DELETE CASCADE,
    at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (player, other)
);
CREATE INDEX alliances_by_other ON alliances (other, at);

-- Posted missions. A player's holds its rewards in escrow. One with no poster is the galaxy's own.
CREATE TABLE postings (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    poster bigint REFERENCES accounts ON DELETE CASCADE,
    title text NOT NULL,
    text text NOT NULL,
    -- Each is [kind, target, amount].
    objectives jsonb NOT NULL,
    -- Stacks, as in an inventory.
    rewards jsonb NOT NULL,
    -- Players do not see a draft.
    is_draft boolean NOT NULL DEFAULT false,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX postings_by_poster ON postings (poster, id);

-- Who is to hear when a posting closes.
CREATE TABLE takers (
    posting bigint REFERENCES postings ON DELETE CASCADE,
    player bigint REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (posting, player)
);
CREATE INDEX takers_by_player ON takers (player);

-- Written in the sender's commit, and deleted in the one that puts its stack into the inventory.
CREATE TABLE mail (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    player bigint NOT NULL REFERENCES accounts ON DELETE CASCADE,
    subject text NOT NULL,
    about text NOT NULL,
    posting bigint,
    stack jsonb,
    at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX mail_by_player ON mail (player, id);

-- What the galaxy has done in a story, each as `story/deed`.
CREATE TABLE story_marks (
    key text COLLATE "C" PRIMARY KEY,
    count integer NOT NULL
);

-- One letter for each stack, or one empty letter. An account that is being erased gets none.
CREATE FUNCTION send_mail(to_player bigint, subject text, about text, posting bigint = NULL, stacks jsonb = '[]')
RETURNS void LANGUAGE sql AS $$
    INSERT INTO mail (player, subject, about, posting, stack)
    SELECT a.id, subject, about, posting, s.stack
    FROM (SELECT id FROM accounts WHERE id = to_player FOR KEY SHARE) a
    LEFT JOIN jsonb_array_elements(stacks) AS s (stack) ON true
$$;

-- Each is [id, name, state]. Of those who are asking, the newest 50.
CREATE FUNCTION ties_of(whom bigint) RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT coalesce(jsonb_agg(jsonb_build_array(id, name, state) ORDER BY name), '[]') FROM accounts JOIN (
        SELECT other AS id, CASE
            WHEN EXISTS (SELECT FROM alliances b WHERE (b.player, b.other) = (a.other, whom)) THEN 'allied' ELSE 'asked'
        END AS state FROM alliances a WHERE player = whom
        UNION ALL (
            SELECT player, 'asking' FROM alliances a WHERE other = whom
            AND NOT EXISTS (SELECT FROM alliances b WHERE (b.player, b.other) = (whom, a.player))
            ORDER BY at DESC LIMIT 50
        )
    ) ties USING (id)
$$;

-- Galaxy-wide rows are changed by one transaction at a time, so that errands need no order of locks.
CREATE FUNCTION await_turn() RETURNS void LANGUAGE sql AS $$ SELECT pg_advisory_xact_lock(7366428417) $$;

-- Returns whether it was open. With no winner, its rewards go back to its poster.
CREATE FUNCTION close_posting(closed bigint, winner bigint = NULL, goods jsonb = '[]')
RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    p postings;
BEGIN
    PERFORM await_turn();
    SELECT * INTO p FROM postings WHERE id = closed FOR UPDATE;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    PERFORM send_mail(player, 'closed', p.title, closed) FROM takers
    WHERE posting = closed AND player IS DISTINCT FROM winner;
    DELETE FROM postings WHERE id = closed;
    IF winner IS NULL THEN
        PERFORM send_mail(p.poster, 'withdrawn', p.title, closed, p.rewards);
    ELSE
        PERFORM send_mail(winner, 'reward', p.title, closed, p.rewards);
        PERFORM send_mail(p.poster, 'fulfilled', p.title, closed, goods);
    END IF;
    RETURN true;
END
$$;

CREATE FUNCTION change_alliance(me accounts, is_asking boolean, detail jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    them accounts;
    have_i boolean;
    have_they boolean;
BEGIN
    SELECT * INTO them FROM accounts WHERE name_key = detail->>'key' AND id <> me.id FOR KEY SHARE;
    have_i = EXISTS (SELECT FROM alliances WHERE (player, other) = (me.id, them.id));
    have_they = EXISTS (SELECT FROM alliances WHERE (player, other) = (them.id, me.id));
    IF them.id IS NULL THEN
        PERFORM send_mail(me.id, 'nobody', detail->>'name');
    ELSIF NOT is_asking THEN
        DELETE FROM alliances WHERE (player, other) IN ((me.id, them.id), (them.id, me.id));
        PERFORM send_mail(me.id, 'ally_ended', them.name);
        PERFORM send_mail(them.id, 'ally_ended', me.name) WHERE have_i OR have_they;
    ELSIF have_i THEN
        PERFORM send_mail(me.id, CASE WHEN have_they THEN 'allied' ELSE 'ally_sent' END, them.name);
    ELSIF (SELECT count(*) FROM alliances WHERE player = me.id) >= (detail->'most')::integer THEN
        PERFORM send_mail(me.id, 'too_many_allies', them.name);
    ELSIF NOT have_they AND NOT (SELECT present FROM players WHERE id = them.id) THEN
        PERFORM send_mail(me.id, 'offline', them.name);
    ELSE
        INSERT INTO alliances VALUES (me.id, them.id);
        PERFORM send_mail(me.id, CASE WHEN have_they THEN 'allied' ELSE 'ally_sent' END, them.name);
        PERFORM send_mail(them.id, CASE WHEN have_they THEN 'allied' ELSE 'ally_asked' END, me.name);
    END IF;
END
$$;

-- Part of a world's commit, so it runs once. Its player's world has already taken the stacks in `detail` from them.
CREATE FUNCTION run_errand(by_player bigint, kind text, detail jsonb) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    me accounts;
    meant bigint = detail->>'posting';
    called text = detail->>'title';
BEGIN
    PERFORM await_turn();
    SELECT * INTO me FROM accounts WHERE id = by_player;
    CASE kind
    WHEN 'ask_ally', 'end_ally' THEN
        PERFORM change_alliance(me, kind = 'ask_ally', detail);
    WHEN 'post' THEN
        IF (SELECT count(*) FROM postings WHERE poster = me.id) >= (detail->'most')::integer THEN
            PERFORM send_mail(me.id, 'too_many_postings', called, NULL, detail->'stacks');
        ELSE
            INSERT INTO postings (poster, title, text, objectives, rewards)
            VALUES (me.id, called, detail->>'text', detail->'objectives', detail->'stacks') RETURNING id INTO meant;
            PERFORM send_mail(me.id, 'posted', called, meant);
        END IF;
    WHEN 'take' THEN
        PERFORM FROM postings WHERE id = meant FOR KEY SHARE;
        IF FOUND THEN
            INSERT INTO takers VALUES (meant, me.id) ON CONFLICT DO NOTHING;
        ELSE
            PERFORM send_mail(me.id, 'closed', called, meant);
        END IF;
    WHEN 'drop' THEN
        DELETE FROM takers WHERE (posting, player) = (meant, me.id);
    WHEN 'finish' THEN
        IF NOT close_posting(meant, me.id, detail->'stacks') THEN
            PERFORM send_mail(me.id, 'too_late', called, meant, detail->'stacks');
        END IF;
    WHEN 'withdraw' THEN
        PERFORM close_posting(id) FROM postings WHERE id = meant AND poster = me.id;
    WHEN 'mark' THEN
        INSERT INTO story_marks AS m VALUES (detail->>'key', least((detail->'by')::integer, (detail->'most')::integer))
        ON CONFLICT (key) DO UPDATE SET count = least(m.count + excluded.count, (detail->'most')::integer);
    END CASE;
END
$$;

-- Before accounts are erased: their allies and takers are told, and the letters that name them go.
CREATE FUNCTION cut_ties(erased bigint[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM await_turn();
    UPDATE mail SET about = '' WHERE posting IS NULL AND stack IS NULL
        AND about IN (SELECT name FROM accounts WHERE id = ANY (erased));
    PERFORM send_mail(id, 'ally_gone', '') FROM (
        SELECT other FROM alliances WHERE player = ANY (erased) UNION SELECT player FROM alliances WHERE other = ANY (erased)
    ) tied (id);
    PERFORM close_posting(id) FROM postings WHERE poster = ANY (erased);
END
$$;
