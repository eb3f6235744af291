-- name: applied
SELECT product, version, subgroup, level, threshold, start
FROM applied_thresholds ORDER BY position;

-- name: apply
INSERT INTO applied_thresholds
SELECT count(*), $product, $version, $subgroup, $level, $threshold, $start FROM applied_thresholds;

UPDATE recommendations SET status = 'applied'
WHERE status = 'open' AND product = $product AND version = $version
    AND ($subgroup = 'all' OR (subgroup = $subgroup AND level = $level));

-- name: latest
SELECT
    product, version, subgroup, level,
    decision, current_threshold, recommended_threshold, strength, status
FROM recommendations
QUALIFY position = max(position) OVER (PARTITION BY product, version, subgroup, level);

-- name: followed
SELECT DISTINCT subgroup, level FROM recommendations
WHERE product = $product AND version = $version AND status = 'applied' AND decision = 'change';

-- name: announced
-- What managers have been told since this group's threshold last moved.
WITH own AS (
    FROM recommendations
    WHERE product = $product AND version = $version AND subgroup = $subgroup AND level = $level
)
SELECT recommended_threshold FROM own
WHERE announced AND position > (
    SELECT coalesce(max(position), -1) FROM own WHERE current_threshold <> $current_threshold
);

-- name: supersede
UPDATE recommendations SET status = 'superseded'
WHERE status = 'open' AND product = $product AND version = $version
    AND subgroup = $subgroup AND level = $level;

-- name: recommend
INSERT INTO recommendations (
    position, as_of, product, version, subgroup, level, decision, current_threshold,
    recommended_threshold, strength, code, figures, status, announced,
    data_cut_off, data_digest, settings, software
)
SELECT
    count(*), $as_of, $product, $version, $subgroup, $level, $decision, $current_threshold,
    $recommended_threshold, $strength, $code, $figures, $status, $announced,
    $data_cut_off, $data_digest, $settings, $software
FROM recommendations;

-- name: audit_plan
SELECT max(plan) FROM audit_plans WHERE product = $product AND version = $version;

-- name: keep_audit_plan
INSERT OR REPLACE INTO audit_plans VALUES ($product, $version, $plan);

-- name: live_data
SELECT file, digest, arg_max(records, save_id) FROM live_saves
GROUP BY file, digest ORDER BY file, min(save_id);

-- name: forecast
-- The advice that a change of threshold followed, as it was last given before that day.
SELECT figures FROM recommendations
WHERE product = $product AND version = $version AND subgroup = $subgroup AND level = $level
    AND recommended_threshold = $threshold AND current_threshold <> $threshold
    AND code = 'advice.reason' AND status <> 'retired'
ORDER BY as_of <= $start DESC, abs(as_of - $start::DATE), position DESC
LIMIT 1;
