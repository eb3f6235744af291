-- The data officer's lists. These are the only queries whose answers identify people.

-- name: problems
-- Needs problems.prepare. A positive result that nobody has been told of comes first.
SELECT
    file, earlier, sheet, line, "column", value, person_id, dated, outcome::VARCHAR AS result, code,
    figures, to_fix
FROM problems
ORDER BY coalesce(outcome >= 'trace'::outcome, false) DESC, file, earlier, sheet, line, "column", code;

-- name: awaiting
-- Needs count.prepare.
CREATE OR REPLACE TEMP VIEW awaiting AS
SELECT
    site_as_written AS site, person_id, screened_on, product, version, score, profile_id,
    CASE
        WHEN pool_case = 0 THEN 'lists.pool_unexplained'
        WHEN pool >= 'trace'::outcome THEN 'lists.pool_positive'
        WHEN outcome = 'failed' THEN 'lists.run_failed'
        WHEN outcome = 'no_sputum' THEN 'lists.no_sputum'
        ELSE 'lists.no_result'
    END AS code,
    CASE
        WHEN score >= threshold THEN 'lists.for_score'
        WHEN symptoms THEN 'lists.for_symptoms'
        WHEN referral = 'clinical' THEN 'lists.for_clinician'
        WHEN referral = 'audit' THEN 'lists.for_audit'
        WHEN pool IS NOT NULL THEN 'lists.for_pool'
    END AS referred
FROM episodes
JOIN versions USING (version_id)
JOIN spans USING (profile_id, version_id)
WHERE screened_on BETWEEN first_day AND last_day AND deciding_version_id IS NULL
    AND referred IS NOT NULL AND (coalesce(outcome <= 'failed'::outcome, true) OR pool_case = 0);

SELECT * EXCLUDE (profile_id) REPLACE (score / $unit AS score) FROM awaiting
ORDER BY code IN ('lists.pool_positive', 'lists.pool_unexplained') DESC, site, screened_on, person_id;

-- name: near_matches
-- Needs problems.prepare and listing.awaiting. Where IDs run in sequence, every one is a keystroke from
-- many others, so a slip is proposed only for someone whose result is still awaited.
CREATE OR REPLACE TEMP MACRO digits(id) AS ltrim(regexp_replace(id, '\D', '', 'g'), '0');
-- IDs one keystroke apart share one of these.
CREATE OR REPLACE TEMP MACRO shortened(id) AS
    list_transform(range(length(id) + 1), lambda n: left(id, n) || substr(id, n + 2));

WITH
strays AS MATERIALIZED (
    SELECT person_id, dated, site, max(outcome) AS outcome, min(code) AS code FROM problems
    WHERE code IN ('rows.near_miss', 'rows.no_screening')
        OR (code = 'rows.other_patient' AND outcome >= 'trace'::outcome AND NOT unfamiliar)
    GROUP BY ALL
),
-- An ID whose own X-ray was set aside is no slip for someone else's.
mistyped AS (
    FROM strays WHERE code <> 'rows.near_miss' AND length(person_id) BETWEEN 3 AND 40
        AND person_id NOT IN (
            SELECT person_id FROM current_problems WHERE set_aside AND person_id IS NOT NULL
        )
),
waiting AS MATERIALIZED (
    SELECT person_id AS candidate, screened_on, score, profile_id FROM awaiting
    WHERE length(person_id) <= 40 AND EXISTS (FROM mistyped)
),
pairs AS (
    SELECT strays.*, episodes.person_id AS candidate, screened_on, score, profile_id, true AS respelt
    FROM episodes JOIN strays ON skeleton(episodes.person_id) = skeleton(strays.person_id)
    WHERE code = 'rows.near_miss' AND deciding_version_id IS NULL
        AND respelt(episodes.person_id, strays.person_id)
    UNION BY NAME
    SELECT * EXCLUDE (short), false AS respelt
    FROM (SELECT *, unnest(shortened(bare(candidate))) AS short FROM waiting)
    JOIN (SELECT *, unnest(shortened(bare(person_id))) AS short FROM mistyped) USING (short)
    WHERE damerau_levenshtein(bare(person_id), bare(candidate)) <= 1
    UNION BY NAME
    -- The number without its prefix.
    SELECT *, false AS respelt
    FROM waiting JOIN mistyped ON digits(candidate) = ltrim(person_id, '0')
)
SELECT
    person_id, dated, outcome::VARCHAR AS result, candidate, profiles.site, screened_on,
    score / $unit AS score, rtrim(sex, '?') AS sex, age_band, respelt
FROM pairs JOIN profiles USING (profile_id)
WHERE coalesce(dated - screened_on BETWEEN -$days_before::INTEGER AND $days_after::INTEGER, true)
    AND (NOT $by_site OR coalesce(lower(pairs.site) = lower(profiles.site), true))
ORDER BY coalesce(outcome >= 'trace'::outcome, false) DESC, person_id, dated, abs(dated - screened_on),
    candidate;

-- name: replaced
-- What later saves changed or left out. A file read again under new settings has lost nothing.
SELECT
    file, sheet, line, person_id, dated, score / $unit AS score, outcome::VARCHAR AS result,
    CASE fate
        WHEN 'queried' THEN 'lists.queried'
        WHEN 'edited' THEN 'lists.edited'
        WHEN 'deleted' THEN 'lists.deleted'
        ELSE 'lists.cut_short'
    END AS code
FROM (
    SELECT save_id, sheet, line, person_id, screened_on AS dated, score, fate, judged_by
    FROM screening_rows WHERE fate <> 'reread'
    UNION ALL BY NAME
    SELECT save_id, sheet, line, person_id, tested_on AS dated, outcome, fate, judged_by
    FROM result_rows WHERE fate <> 'reread'
)
JOIN live_saves USING (save_id)
WHERE judged_by >= save_id
ORDER BY judged_by DESC, file, sheet, line, score;

-- name: corrections
SELECT DISTINCT
    number, made_on, person_id, dated, screened_as, undone, CASE kind
        WHEN 'match' THEN 'lists.matched'
        WHEN 'wrong' THEN 'lists.wrong'
        ELSE 'lists.not_ours'
    END AS code
FROM corrections ORDER BY ALL;
