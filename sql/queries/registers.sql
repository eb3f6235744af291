-- A register's lines have no score. Each describes the X-ray nearest to it.

-- name: any
SELECT EXISTS (FROM screening_rows WHERE score IS NULL);

-- name: none
CREATE OR REPLACE TEMP TABLE register_lines AS
SELECT save_id, sheet, line, person_id, screened_on AS dated FROM screening_rows LIMIT 0;

CREATE OR REPLACE TEMP TABLE described AS
SELECT rowid AS row_id, profile_id, age, symptoms, referral, sputum, clinical_diagnosis, treatment
FROM screening_rows LIMIT 0;

-- name: attach
CREATE OR REPLACE TEMP TABLE batch_rows AS
SELECT
    current_screenings.* REPLACE (coalesce(screened_as, current_screenings.person_id) AS person_id),
    screened_on AS dated, settled_sex AS sex, profiles.site, reach,
    if(screened_as IS NULL, place, 0) AS place, NULL::BIGINT AS own_visit
FROM current_screenings
LEFT JOIN (FROM ruled WHERE source = 'screening_rows') AS ruled USING (row_id)
JOIN profiles USING (profile_id)
JOIN facts USING (profile_id)
JOIN places ON places.site IS NOT DISTINCT FROM profiles.site
JOIN (SELECT save_id, reach FROM saves) USING (save_id)
WHERE finding IS NULL AND coalesce(screened_on <= $as_of, true)
    AND in_batch(coalesce(screened_as, current_screenings.person_id), $low, $high::VARCHAR, $everyone);

DELETE FROM batch_rows WHERE person_id IN (FROM placeholders) AND score IS NOT NULL;

CREATE OR REPLACE TEMP VIEW unscored AS FROM batch_rows WHERE score IS NULL;

CREATE OR REPLACE TEMP TABLE xray_days AS
SELECT *, count(*) OVER (PARTITION BY person_id) = 1 AS alone FROM (
    SELECT min(row_id) AS visit, person_id, place, sex, age, screened_on
    FROM batch_rows WHERE score IS NOT NULL GROUP BY ALL
);

CREATE OR REPLACE TEMP TABLE register_lines AS
SELECT * REPLACE (coalesce(unlinked, if(
    min(nullif(place, 0)) OVER xray <> max(nullif(place, 0)) OVER xray
    OR min(sex) OVER saved <> max(sex) OVER saved OR max(age) OVER saved - min(age) OVER saved > 1,
    'two_people', NULL
)) AS unlinked)
FROM attached(unscored, xray_days, $days_before::INTEGER, $days_after::INTEGER)
WINDOW xray AS (PARTITION BY person_id, xray_place, xrayed_on),
    saved AS (PARTITION BY person_id, xray_place, xrayed_on, save_id);

INSERT INTO findings BY NAME
SELECT save_id, sheet, line, parts, person_id, dated, site, unlinked AS finding
FROM register_lines WHERE unlinked IS NOT NULL;

-- The X-ray's own row comes first, and then the later export.
CREATE OR REPLACE TEMP TABLE described AS
WITH said AS (
    SELECT person_id, xray_place AS place, xrayed_on AS screened_on,
        list(profile_id ORDER BY reach DESC, sheet, line) AS others,
        arg_max(age, (reach, age)) AS age,
        arg_max(symptoms, (reach, symptoms)) AS symptoms,
        arg_max(referral, (reach, referral)) AS referral,
        arg_max(sputum, (reach, sputum)) AS sputum,
        arg_max(clinical_diagnosis, (reach, clinical_diagnosis)) AS clinical_diagnosis,
        arg_max(treatment, (reach, treatment)) AS treatment
    FROM register_lines WHERE unlinked IS NULL
    GROUP BY ALL
)
SELECT
    row_id, profile_id,
    list_prepend(profile_id, list_filter(others, lambda each, n: list_position(others, each) = n))
        AS sources,
    said.* EXCLUDE (person_id, place, screened_on, others)
FROM batch_rows JOIN said USING (person_id, place, screened_on)
WHERE score IS NOT NULL;

DROP VIEW unscored;
DROP TABLE batch_rows;
DROP TABLE xray_days;

SELECT DISTINCT sources FROM described ORDER BY ALL;

-- name: blend
UPDATE described SET profile_id = incoming.profile_id
FROM incoming WHERE described.sources = incoming.sources;

-- Whether any of them is new.
SELECT EXISTS (FROM profiles ANTI JOIN facts USING (profile_id));
