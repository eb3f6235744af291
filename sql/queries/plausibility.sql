-- Signs of faulty records that the counts by score cannot show. Each is a sum, by month.

-- name: episodes
-- Needs count.prepare.
SELECT
    version_id, span_id, month,
    if(NOT flagged, screened_on + days_to_result, NULL) AS unflagged_result_on,
    count(*) FILTER (NOT flagged AND verified) AS unflagged_results,
    count(*) FILTER (NOT flagged AND NOT rechecked) AS overturned,
    count(*) FILTER (xpert >= 'trace'::outcome) AS detections,
    count(*) FILTER (xpert >= 'trace'::outcome AND numbered) AS numbered_detections,
    count(*) FILTER (xpert = 'not_detected'::outcome) AS negatives,
    count(*) FILTER (xpert = 'not_detected'::outcome AND numbered) AS numbered_negatives,
    count(*) FILTER (found_later) AS found_later
FROM cells WHERE verified
GROUP BY ALL;

-- name: repeats
-- Needs count.prepare. The sums for a correlation between first and second X-rays.
SELECT
    version_id, span_id, month, count(*) AS repeats,
    sum(x) AS x, sum(y) AS y, sum(x * x) AS xx, sum(y * y) AS yy, sum(x * y) AS xy
FROM (
    SELECT *, score::DOUBLE AS x, repeat_score::DOUBLE AS y FROM cells WHERE repeat_score IS NOT NULL
)
GROUP BY ALL;

-- name: rows
-- Needs problems.prepare. Overlapping exports repeat a row, so a person's day counts once.
WITH faults AS (
    SELECT code, dated, count(*) OVER (PARTITION BY code, wording) AS alike
    FROM (
        SELECT DISTINCT code, dated, person_id, lower(trim(value)) AS wording FROM problems
        WHERE dated <= $as_of AND (outcome IS NOT NULL OR NOT in_linking)
    )
)
SELECT
    date_trunc('month', dated)::DATE AS month,
    count(*) FILTER (code = 'rows.unknown_result') AS unknown_results,
    count(*) FILTER (code = 'rows.unknown_result' AND alike >= $recurring) AS recurring_unknown,
    count(*) FILTER (code IN ('rows.bad_score', 'rows.off_scale')) AS unread_scores,
    count(*) FILTER (code = 'rows.other_site') AS other_site,
    count(*) FILTER (code = 'rows.two_people') AS two_people,
    count(*) FILTER (code IN (
        'rows.near_miss', 'rows.outside_window', 'rows.shared_cartridge', 'rows.unclear_pool'
    )) AS mismatched,
    count(*) FILTER (code IN ('rows.no_screening', 'rows.other_patient')) AS no_screening
FROM faults
GROUP BY ALL;

-- name: rebuilt
FROM rebuilt;

-- name: note_rebuilding
DELETE FROM rebuilt WHERE NOT $reports;
INSERT INTO rebuilt
SELECT $as_of WHERE $reports AND NOT EXISTS (FROM last_link) AND NOT EXISTS (FROM rebuilt);
