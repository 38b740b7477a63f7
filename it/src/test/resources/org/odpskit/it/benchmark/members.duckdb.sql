CREATE TEMP TABLE profiles AS
SELECT id, born, json(profile) AS profile FROM input;

CREATE TABLE members (id BIGINT PRIMARY KEY, age_group BIGINT, city VARCHAR, points BIGINT);

INSERT INTO members
SELECT id, date_diff('year', born, TIMESTAMP '2024-03-01') // 10, profile ->> '$.address.city',
       CAST(profile -> '$.points' AS BIGINT)
FROM profiles;

MERGE INTO members m
USING (SELECT id * 2 AS id, earned FROM input WHERE earned > 90) e ON m.id = e.id
WHEN MATCHED THEN UPDATE SET points = m.points + e.earned
WHEN NOT MATCHED THEN INSERT VALUES (e.id, NULL, 'unknown', e.earned);

CREATE TABLE birthdays AS
SELECT strftime(born, '%m%d') AS birthday, age_group, count(DISTINCT city) AS cities, sum(points) AS points
FROM members JOIN profiles USING (id)
GROUP BY ALL;
