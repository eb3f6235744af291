-- How far each step has got. A step keeps its checkpoint in the same transaction as its work.

-- name: last_link
FROM last_link;

-- name: keep_link
DELETE FROM last_link;
INSERT INTO last_link VALUES ($as_of, $cut_off, $later_rows, $revision, $rules);

-- name: relink_everyone
UPDATE last_link SET rules = NULL;

-- name: last_figures
FROM last_figures;

-- name: keep_figures
CREATE OR REPLACE TABLE indicators AS FROM incoming_indicators;
CREATE OR REPLACE TABLE summary AS FROM incoming_summary;
DELETE FROM last_figures;
INSERT INTO last_figures VALUES ($inputs, $headline);

-- name: last_reports
FROM last_reports;

-- name: keep_reports
DELETE FROM last_reports;
INSERT INTO last_reports VALUES ($inputs, $as_of);

-- name: shown_in_reports
-- What reports show besides the figures.
SELECT key, kind FROM alerts
UNION ALL SELECT file, status FROM inbox
UNION ALL SELECT 'quality', sum(hash(quality))::VARCHAR FROM quality
ORDER BY ALL;

-- name: failing_since
INSERT INTO failing SELECT $as_of WHERE NOT EXISTS (FROM failing);
FROM failing;

-- name: recovered
DELETE FROM failing;

-- name: keep_standings
INSERT INTO past_reports VALUES ($as_of, $standings, false)
ON CONFLICT DO UPDATE SET standings = excluded.standings;

-- name: report_sent
UPDATE past_reports SET sent = true WHERE as_of = (SELECT max(as_of) FROM last_reports);

-- name: previous_report
-- Where reports are sent out, the last that managers saw is the last that was sent.
SELECT as_of, standings FROM past_reports WHERE as_of < $as_of
ORDER BY sent AND as_of > $as_of::DATE - 100 DESC, as_of DESC
LIMIT 1;

-- name: origin
-- The first file with any record, and a number that grows with whatever the store is told.
SELECT
    (SELECT arg_min(digest, save_id) FROM saves WHERE records > 0),
    (SELECT count(*) FROM saves) + (SELECT count(*) FROM corrections)
        + (SELECT count(*) FROM applied_thresholds) + (SELECT count(*) FROM recommendations);
