-- Each site's month. Nothing that leaves these queries describes one person.

-- name: last_screenings
SELECT profile_id, min(screened_on) AS first, max(screened_on, $strays + 1) AS last, count(*) AS rows
FROM episodes GROUP BY ALL;

-- name: last_result
SELECT min(tested_on), max(tested_on, $strays + 1), count(*)
FROM current_results
WHERE tested_on <= $as_of AND outcome <> 'no_sputum';

-- name: named_sites
SELECT site FROM result_rows UNION SELECT site FROM row_problems;

-- name: tallies
-- Needs count.prepare and problems.prepare. A person whose X-ray two versions read counts under the one that decided.
WITH screenings AS (
    SELECT
        level AS site, month,
        count(*) AS screened,
        sum(cartridges)::BIGINT AS runs,
        sum(failed_runs)::BIGINT AS failed,
        count(days_to_result) AS answered,
        median(greatest(days_to_result, 0)) FILTER (days_to_result IS NOT NULL)::DOUBLE AS days
    FROM episodes JOIN profile_sites USING (profile_id)
    WHERE deciding_version_id IS NULL
    GROUP BY ALL
),
referrals AS (
    SELECT
        level AS site, month,
        count(*) FILTER (flagged) AS flagged_people,
        count(*) FILTER (flagged AND due AND no_sputum IS NULL) AS flagged_due,
        count(coalesce(xpert, culture)) FILTER (flagged AND due) AS flagged_done,
        count(*) FILTER (NOT flagged AND due) AS unflagged_due,
        count(coalesce(xpert, culture)) FILTER (NOT flagged AND due) AS unflagged_done,
        count(*) FILTER (picked AND due AND no_sputum IS NULL) AS audit_due,
        count(coalesce(xpert, culture)) FILTER (picked AND due) AS audit_done,
        count(verified) FILTER (flagged) AS verified,
        count(confirmed) FILTER (flagged) AS confirmed,
        count(trace) FILTER (flagged) AS trace
    FROM (
        SELECT *, screened_on <= $due AND span_id NOT IN (SELECT span_id FROM spans WHERE excluded)
            AS due, NOT flagged AND referral = 'audit' AS picked
        FROM cells WHERE decided
    )
    JOIN profile_sites USING (profile_id)
    GROUP BY ALL
),
images AS (
    -- Overlapping exports repeat a rejected image, so each person's day counts once.
    SELECT level AS site, date_trunc('month', dated)::DATE AS month,
        count(DISTINCT (coalesce(person_id, line::VARCHAR), dated)) AS invalid
    FROM current_problems
    JOIN spellings ON spellings.site IS NOT DISTINCT FROM current_problems.site
    WHERE invalid_image AND dated <= $as_of
    GROUP BY level, month
),
tests AS (
    SELECT DISTINCT person_id, tested_on AS dated, level
    FROM current_results
    JOIN spellings ON spellings.site IS NOT DISTINCT FROM current_results.site
    WHERE tested_on <= $screenings_to AND outcome <> 'no_sputum'
),
unlinked AS (
    -- Other patients are not the programme's to link, if their IDs or a correction show what they are.
    SELECT person_id, dated, level, true AS unlinked,
        bool_or(code = 'rows.not_ours' OR (code = 'rows.other_patient' AND unfamiliar)) AS not_ours
    FROM problems JOIN spellings ON spellings.site IS NOT DISTINCT FROM problems.site
    WHERE list_contains($unlinked::VARCHAR[], code) AND outcome IS NOT NULL
    GROUP BY ALL
),
links AS (
    SELECT level AS site, date_trunc('month', dated)::DATE AS month,
        count(*) AS results, count(*) - count(unlinked) AS linked
    FROM tests LEFT JOIN unlinked USING (person_id, dated, level)
    WHERE not_ours IS NOT true
    GROUP BY ALL
)
FROM screenings
FULL JOIN referrals USING (site, month)
FULL JOIN images USING (site, month)
FULL JOIN links USING (site, month);

-- name: keep
DELETE FROM quality;
INSERT INTO quality BY NAME FROM incoming;

-- name: results
SELECT site, month, "check", value, code, figures, passed FROM quality ORDER BY site, month, "check";
