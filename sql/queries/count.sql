-- Episodes to counts. Nothing that leaves these queries describes one person.

-- name: versions
SELECT
    version_id, product, version, profile_id, min(screened_on) AS first_day,
    least(max(screened_on), (SELECT cut_off FROM last_link)) AS last_day
FROM episodes JOIN versions USING (version_id)
GROUP BY ALL;

-- name: people
SELECT profile_id, count(*) AS people FROM episodes WHERE deciding_version_id IS NULL GROUP BY ALL;

-- name: prepare
CREATE OR REPLACE TEMP TABLE spans AS FROM incoming_spans;
CREATE OR REPLACE TEMP TABLE steps AS FROM incoming_steps;

-- name: cells
CREATE OR REPLACE TEMP VIEW cells AS
SELECT
    episodes.version_id, episodes.profile_id, own.span_id, own.child, own.bucket_size, month,
    coalesce(deciding_score >= deciding.threshold, score >= own.threshold) AS flagged,
    deciding_version_id IS NULL AS decided,
    -- As `tally_outcome` in schemas/protocol.py. These are null where they do not hold, since
    -- count() is far quicker than a filter.
    if(outcome > 'failed'::outcome, true, NULL) AS verified,
    if(outcome >= 'trace'::outcome, true, NULL) AS confirmed,
    if(outcome = 'trace'::outcome, true, NULL) AS trace,
    if(outcome = 'no_sputum'::outcome, true, NULL) AS no_sputum,
    upheld AS rechecked,
    nullif(upheld, false) AS upheld,
    if(pool > 'failed'::outcome, true, NULL) AS pooled,
    pool_case AS unresolved,
    cartridges + coalesce(pool_cartridges, 0) AS cartridges,
    coalesce(xpert, pool) AS tested,
    screened_on, score, referral, symptoms, xpert, culture, rif_resistant, pool_cartridges,
    days_to_result, repeat_score, found_later, numbered, sputum, clinical_diagnosis, treatment
FROM episodes
JOIN spans AS own
    ON own.profile_id = episodes.profile_id AND own.version_id = episodes.version_id
    AND screened_on BETWEEN own.first_day AND own.last_day
LEFT JOIN spans AS deciding
    ON deciding.profile_id = deciding_profile_id AND deciding.version_id = deciding_version_id
    AND screened_on BETWEEN deciding.first_day AND deciding.last_day;

-- With each score's step on the grid. No result is awaited for anyone screened by the day `settled`.
CREATE OR REPLACE TEMP MACRO cells_until(settled) AS TABLE
SELECT cells.*, step,
    if(coalesce(verified, no_sputum) IS NULL AND screened_on > settled, true, NULL) AS awaited
FROM cells JOIN steps
    ON steps.version_id = cells.version_id AND bucket = score // bucket_size
    AND score >= low AND score < high;

-- name: timeline
WITH tallies AS (
    SELECT
        version_id, span_id, month, decided, step, flagged, referral, symptoms, child,
        count(*) AS screened,
        count(COLUMNS('^(verified|confirmed|trace|no_sputum|rechecked|upheld|pooled|unresolved)$')),
        count(awaited) AS pending,
        count(if(awaited, tested, NULL)) AS retesting,
        count(tested) AS tested,
        -- Shares are rounded, so that the order of adding them leaves no mark.
        round(coalesce(sum(unresolved), 0), 6) AS pool_cases,
        round(coalesce(sum(COLUMNS('cartridges$')), 0), 6),
        count(rif_resistant) AS rif_known,
        count(nullif(rif_resistant, false)) AS rif_resistant
    FROM cells_until($settled)
    GROUP BY ALL
)
SELECT * REPLACE (referral::VARCHAR AS referral) FROM tallies;

-- name: groups
-- Each subgroup column is counted on its own, which keeps the result small.
WITH tallies AS (
    SELECT
        profile_id, stratum, superseded, recent, study, by_id, step, flagged, referral, symptoms,
        child,
        count(*) AS screened,
        count(COLUMNS('^(verified|confirmed|trace|no_sputum|rechecked|upheld|pooled|unresolved)$')),
        count(awaited) AS pending,
        count(if(awaited, tested, NULL)) AS retesting,
        coalesce(sum(unresolved), 0) AS pool_cases,
        sum(cartridges) AS cartridges
    FROM cells_until($settled) JOIN strata USING (span_id, month)
    WHERE version_id = $version_id
    GROUP BY ALL
)
SELECT
    subgroup, level, stratum, superseded, recent, study, by_id, step, flagged,
    referral::VARCHAR AS referral, symptoms, child,
    sum(COLUMNS('^(screened|verified|confirmed|trace|no_sputum|rechecked|upheld)$'))::BIGINT,
    sum(COLUMNS('^(pending|retesting|pooled|unresolved)$'))::BIGINT,
    round(sum(COLUMNS('^(pool_cases|cartridges)$')), 6)
FROM tallies JOIN memberships USING (profile_id)
GROUP BY ALL;

-- name: scores
SELECT subgroup, level, score, count(COLUMNS('^(verified|confirmed|trace)$'))
FROM cells SEMI JOIN strata USING (span_id, month) JOIN memberships USING (profile_id)
WHERE version_id = $version_id AND verified
GROUP BY ALL;

-- name: paired_reads
SELECT
    if(version_id = $old, score, deciding_score) AS old_score,
    if(version_id = $old, deciding_score, score) AS new_score,
    count(*) AS people,
    outcome::VARCHAR AS outcome
FROM episodes
WHERE (version_id = $old AND deciding_version_id = $new)
    OR (version_id = $new AND deciding_version_id = $old)
GROUP BY ALL;

-- name: reference
-- For a check-the-negatives design: people with an Xpert result, and a culture if it was negative.
SELECT flagged, xpert::VARCHAR AS xpert, culture::VARCHAR AS culture, count(*) AS people
FROM cells WHERE version_id = $version_id
GROUP BY ALL;

-- name: cascade
-- Each person once, under the version that decided. `recorded_` counts those with any answer.
SELECT
    month, group_id, span_id, flagged, referral::VARCHAR AS referral, symptoms,
    count(*) AS screened,
    count(COLUMNS('^(tested|verified|confirmed|trace|no_sputum|unresolved)$')),
    count(if(sputum AND tested IS NULL AND culture IS NULL, true, NULL)) AS untested_samples,
    count(if(tested IS NULL, culture, NULL)) AS cultured,
    count(if(clinical_diagnosis AND confirmed IS NULL, true, NULL)) AS clinically_diagnosed,
    count(if(clinical_diagnosis, trace, NULL)) AS trace_diagnosed,
    count(nullif(treatment, false)) AS treated,
    count(if(treatment, confirmed, NULL)) AS confirmed_treated,
    count(if(treatment, trace, NULL)) AS trace_treated,
    count(coalesce(sputum, no_sputum)) AS recorded_sputum,
    count(clinical_diagnosis) AS recorded_diagnosis,
    count(treatment) AS recorded_treatment
FROM cells JOIN groups USING (profile_id)
WHERE decided
GROUP BY ALL;
