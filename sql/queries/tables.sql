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
-- Needs history.left_out.
WITH
faults AS MATERIALIZED (
    SELECT save_id, sheet, line, 0 AS parts FROM current_problems WHERE set_aside
    UNION ALL
    SELECT save_id, sheet, line, parts FROM screening_rows
    WHERE fate = 'cut_short' AND judged_by = save_id
    UNION ALL
    SELECT save_id, sheet, line, parts FROM result_rows
    WHERE fate = 'cut_short' AND judged_by = save_id
),
found AS NOT MATERIALIZED (
    -- A repeated X-ray that is alone on its line needs no grouping, and there can be millions.
    SELECT *, finding = 'repeated' AND parts = 1 AND outcome IS NULL
        AND hash(save_id, sheet, line) NOT IN (SELECT hash(save_id, sheet, line) FROM faults) AS alone
    FROM findings WHERE NOT list_contains($unlinked::VARCHAR[], finding)
),
lines AS (
    SELECT save_id,
        bool_or(finding IN ('set_aside', 'no_version', 'placeholder', 'wrong', 'not_ours'))
            AS set_aside,
        count(*) >= max(parts) AS repeated, bool_or(finding = 'placeholder') AS placeholder
    FROM (SELECT *, 'set_aside' AS finding FROM faults UNION ALL BY NAME FROM found WHERE NOT alone)
    GROUP BY save_id, sheet, line
    UNION ALL
    SELECT save_id, false, true, false FROM found WHERE alone
),
totals AS (
    SELECT save_id, count(*) FILTER (set_aside) AS set_aside,
        count(*) FILTER (repeated AND NOT set_aside) AS repeated,
        count(*) FILTER (placeholder) AS placeholders
    FROM lines GROUP BY save_id
),
retained AS (
    SELECT file, count(*) AS retained
    FROM (SELECT save_id FROM current_screenings UNION ALL SELECT save_id FROM current_results)
    JOIN (SELECT save_id, file FROM live_saves WHERE NOT latest) USING (save_id)
    GROUP BY file
),
queries AS (
    SELECT file, sum(queried)::BIGINT AS queried, arg_max(query, save_id) AS query
    FROM left_out WHERE queried > 0 GROUP BY file
),
shown AS (
    -- The save in use, or the withdrawn one where none is.
    SELECT file, save_id, lines, digest IN (FROM withdrawn) AS withdrawn FROM saves
    QUALIFY row_number() OVER (PARTITION BY file ORDER BY withdrawn, save_id DESC) = 1
),
noted AS (
    SELECT *, CASE
        WHEN digest IN (FROM withdrawn) AND NOT withdrawn THEN ('saves.latest_withdrawn', 0)
        WHEN queried > 0 THEN (CASE query
            WHEN 'cut_short' THEN 'saves.cut_short'
            WHEN 'misdated' THEN 'saves.misdated'
            ELSE 'saves.many'
        END, queried)
        WHEN placeholders > 0 THEN ('saves.placeholder', placeholders)
        WHEN deleted > 0 THEN ('saves.deleted', deleted)
        WHEN retained > 0 THEN ('saves.retained', retained)
    END AS note
    FROM inbox
    LEFT JOIN shown USING (file)
    LEFT JOIN totals USING (save_id)
    LEFT JOIN (SELECT save_id, deleted FROM left_out) USING (save_id)
    LEFT JOIN retained USING (file)
    LEFT JOIN queries USING (file)
)
SELECT
    file,
    coalesce(lines, 0)::BIGINT AS read,
    (read - if(withdrawn, read, coalesce(noted.repeated + noted.set_aside, 0))) AS kept,
    coalesce(noted.repeated * (NOT withdrawn)::INTEGER, 0) AS repeated,
    if(withdrawn, read, coalesce(noted.set_aside, 0)) AS set_aside,
    if(status = 'loaded' AND withdrawn, 'withdrawn', status) AS status,
    coalesce(code, note[1]) AS code,
    coalesce(figures, json_object('count', note[2])::VARCHAR) AS figures
FROM noted
ORDER BY file;
