-- The outbox. A row in deliveries is a message owed to a recipient until it is marked sent.

-- name: raise_alert
INSERT OR IGNORE INTO alerts (position, key, kind, raised_on, code, figures)
SELECT count(*), $key, $kind, $raised_on, $code, $figures FROM alerts;

-- name: raised_on
SELECT max(raised_on) FROM alerts WHERE key = $key;

-- name: alerts_so_far
SELECT count(*) FROM alerts;

-- name: alerts_from
SELECT raised_on, key, code, figures FROM alerts WHERE position >= $position ORDER BY position;

-- name: waiting
-- Messages still to go out. `news` marks those that a newly added recipient should have too.
WITH standing AS (
    SELECT arg_max(key, position) FROM alerts
    WHERE kind = 'threshold_change'
        AND EXISTS (
            FROM recommendations WHERE status = 'open' AND decision IN ('change', 'conflict')
        )
),
messages AS (
    SELECT position, key, code, figures, false AS attached,
        position >= (SELECT alerts FROM addressed) OR raised_on >= $recent
            OR coalesce(key = (FROM standing), false) AS news
    FROM alerts
    UNION ALL
    SELECT NULL, key, code, figures, true, true FROM managers_report
)
SELECT key, code, figures, attached, news FROM messages
WHERE key NOT IN (FROM fully_sent) AND (news OR key IN (SELECT key FROM deliveries))
ORDER BY position NULLS LAST;

-- name: address
-- What a removed address was owed passes to the others, since it has usually been corrected.
INSERT OR IGNORE INTO deliveries (key, recipient)
SELECT key, unnest($recipients::VARCHAR[]) FROM (
    SELECT unnest($news::VARCHAR[]) AS key
    UNION
    SELECT key FROM deliveries
    WHERE NOT sent AND NOT list_contains($recipients::VARCHAR[], recipient)
);

DELETE FROM deliveries WHERE NOT sent AND NOT list_contains($recipients::VARCHAR[], recipient);

-- name: addressed
UPDATE addressed SET alerts = (SELECT count(*) FROM alerts)
WHERE alerts <> (SELECT count(*) FROM alerts);

-- name: owed
SELECT key FROM deliveries WHERE recipient = $recipient AND NOT sent;

-- name: note_attempt
UPDATE deliveries SET sent = $code IS NULL, code = $code, figures = $figures
WHERE key = $key AND recipient = $recipient;

-- name: settle
UPDATE alerts SET delivered = true WHERE NOT delivered AND key IN (FROM fully_sent);

-- name: faults
SELECT arg_max(code, figures), max(figures) AS figures, count(*) FROM deliveries WHERE NOT sent
GROUP BY recipient HAVING max(code) IS NOT NULL ORDER BY figures;

-- name: post_report
-- A newer report makes an unsent one pointless.
DELETE FROM deliveries
WHERE NOT sent AND key IN (SELECT key FROM managers_report WHERE key <> $key);
DELETE FROM managers_report;
INSERT INTO managers_report VALUES ($key, $code, $figures);

-- name: first_mentions
INSERT OR IGNORE INTO mentioned SELECT unnest($subjects::VARCHAR[]) RETURNING subject;
