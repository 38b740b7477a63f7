CREATE TABLE history AS
SELECT buyer,
       sort_array(collect_list(named_struct('bought', bought, 'id', id, 'item', item, 'price', price)), false) AS lines,
       map_agg(id, price) AS prices
FROM input
GROUP BY buyer;

CREATE TABLE latest AS
SELECT buyer, place, line.item AS item, line.bought AS bought, prices[line.id] AS price
FROM history LATERAL VIEW posexplode(slice(lines, 1, 3)) recent AS place, line;

CREATE TABLE sequences AS
SELECT buyer, array_join(transform(lines, line -> line.item), '>') AS items,
       size(filter(lines, line -> line.price > 500BD)) AS dear
FROM history;

CREATE TABLE considered AS
SELECT item, count(*) AS orders, count_if(arrays_overlap(others, array(item - 1, item + 1))) AS neighbours,
       max(sort_array(others)[0]) AS lowest
FROM (SELECT item, CAST(split(seen, ';') AS ARRAY<BIGINT>) AS others FROM input) t
GROUP BY item;
