CREATE TABLE profiles AS
SELECT id, born, json_parse(profile) AS profile FROM input;

CREATE TABLE members (id BIGINT NOT NULL, age_group BIGINT, city STRING, points BIGINT, PRIMARY KEY (id))
TBLPROPERTIES ('transactional' = 'true');

INSERT INTO members
SELECT id, datediff(DATETIME '2024-03-01 00:00:00', born, 'yyyy') DIV 10, json_unquote(profile['address']['city']),
       CAST(json_extract(profile, '$.points') AS BIGINT)
FROM profiles;

MERGE INTO members m
USING (SELECT id * 2 AS id, earned FROM input WHERE earned > 90) e ON m.id = e.id
WHEN MATCHED THEN UPDATE SET points = m.points + e.earned
WHEN NOT MATCHED THEN INSERT VALUES (e.id, NULL, 'unknown', e.earned);

CREATE TABLE birthdays AS
SELECT to_char(p.born, 'mmdd') AS birthday, m.age_group, count(DISTINCT m.city) AS cities, sum(m.points) AS points
FROM members m JOIN profiles p ON m.id = p.id
GROUP BY to_char(p.born, 'mmdd'), m.age_group;
