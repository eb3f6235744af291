-- The tables that users ask for.

-- name: indicators
SELECT * EXCLUDE (position) FROM indicators ORDER BY position;

-- name: summary
SELECT * EXCLUDE (position) FROM summary ORDER BY position;

-- name: recommendations
SELECT
    as_of, product, version, subgroup, level, decision, current_threshold, recommended_threshold,
    code, figures, status, data_cut_off, data_digest, settings, software, strength
FROM recommendations ORDER BY position;

-- name: alerts
SELECT key, kind, raised_on, code, figures, delivered FROM alerts ORDER BY position;

-- name: intake
WITH lines AS (
    SELECT save_id,
        bool_or(finding IN ('set_aside', 'no_version')) AS set_aside,
        count(*) >= max(parts) AS repeated
    FROM (
        SELECT save_id, sheet, line, 0 AS parts, 'set_aside' AS finding
        FROM row_problems WHERE set_aside
        UNION ALL
        SELECT save_id, sheet, line, parts, finding FROM findings
        WHERE finding IN ('no_version', 'repeated', 'screening_conflict', 'result_conflict')
    )
    GROUP BY save_id, sheet, line
),
totals AS (
    SELECT save_id, count(*) FILTER (set_aside) AS set_aside,
        count(*) FILTER (repeated AND NOT set_aside) AS repeated
    FROM lines GROUP BY save_id
),
retained AS (
    SELECT file, sum(records - coalesce(replaced, 0))::BIGINT AS retained
    FROM live_saves LEFT JOIN (
        SELECT save_id, count(*) AS replaced FROM findings WHERE finding = 'replaced' GROUP BY ALL
    ) USING (save_id)
    WHERE NOT latest
    GROUP BY file
),
shown AS (
    -- The save in use, or the withdrawn one where none is.
    SELECT file, save_id, lines, digest IN (FROM withdrawn) AS withdrawn FROM saves
    QUALIFY row_number() OVER (PARTITION BY file ORDER BY withdrawn, save_id DESC) = 1
)
SELECT
    file,
    coalesce(lines, 0)::BIGINT AS read,
    (read - if(withdrawn, read, coalesce(totals.repeated + totals.set_aside, 0))) AS kept,
    coalesce(totals.repeated * (NOT withdrawn)::INTEGER, 0) AS repeated,
    if(withdrawn, read, coalesce(totals.set_aside, 0)) AS set_aside,
    if(status = 'loaded' AND withdrawn, 'withdrawn', status) AS status,
    coalesce(code, CASE
        WHEN digest IN (FROM withdrawn) AND NOT withdrawn THEN 'files.latest_withdrawn'
        WHEN retained > 0 THEN 'files.records_retained'
    END) AS code,
    coalesce(figures, json_object('count', retained)::VARCHAR) AS figures
FROM inbox
LEFT JOIN shown USING (file) LEFT JOIN totals USING (save_id) LEFT JOIN retained USING (file)
ORDER BY file;

-- name: prepare_problems
CREATE OR REPLACE TEMP TABLE finding_columns AS FROM incoming_columns;

CREATE OR REPLACE TEMP VIEW problems AS
WITH standing AS (
    -- A later save that shares records with an earlier one is its correction. One that shares
    -- none is another export under the same name, and the earlier problems still stand.
    SELECT save_id, file, NOT latest AS earlier FROM live_saves
    WHERE latest
        OR (records > 0 AND save_id NOT IN (SELECT save_id FROM findings WHERE finding = 'replaced'))
)
SELECT file, earlier, sheet, line, "column", code, figures, person_id, value, dated
FROM (
    FROM row_problems
    UNION ALL BY NAME
    SELECT *, 'rows.' || finding AS code FROM findings JOIN finding_columns USING (finding)
)
JOIN standing USING (save_id);

-- name: problems
SELECT file, earlier, line, "column", code, figures, sheet FROM problems
ORDER BY file, earlier, sheet, line, "column", code;

-- name: problem_total
SELECT count(DISTINCT (file, earlier, sheet, line)) FROM problems;

-- name: problem_counts
SELECT file, earlier, "column", code, figures, count(*) AS rows FROM problems
GROUP BY ALL ORDER BY ALL;

-- name: rows_to_fix
-- Identifies people.
SELECT file, earlier, sheet, line, "column", value, person_id, code, figures FROM problems
ORDER BY ALL;

-- name: awaiting
-- Identifies people. Needs count.prepare.
SELECT
    site_as_written AS site, person_id, screened_on, product, version, score / $unit AS score,
    CASE outcome
        WHEN 'failed' THEN 'lists.run_failed'
        WHEN 'no_sputum' THEN 'lists.no_sputum'
        ELSE 'lists.no_result'
    END AS code
FROM episodes
JOIN versions USING (version_id)
JOIN spans USING (profile_id, version_id)
WHERE screened_on BETWEEN first_day AND last_day AND deciding_version_id IS NULL
    AND (score >= threshold OR referral = 'audit') AND coalesce(outcome <= 'failed'::outcome, true)
ORDER BY site_as_written, screened_on, person_id;
