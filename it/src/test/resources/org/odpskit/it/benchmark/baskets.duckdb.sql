CREATE TEMP TABLE history AS
SELECT buyer,
       list_reverse_sort(list({bought: bought, id: id, item: item, price: price})) AS lines,
       map(list(id), list(price)) AS prices
FROM input
GROUP BY buyer;

CREATE TABLE latest AS
SELECT buyer, place, line.item, line.bought, prices[line.id] AS price
FROM (SELECT buyer, prices, unnest(range(len(lines[:3]))) AS place, unnest(lines[:3]) AS line FROM history);

CREATE TABLE sequences AS
SELECT buyer, array_to_string(list_transform(lines, lambda line: line.item), '>') AS items,
       len(list_filter(lines, lambda line: line.price > 500)) AS dear
FROM history;

CREATE TABLE considered AS
SELECT item, count(*) AS orders, count_if(list_has_any(others, [item - 1, item + 1])) AS neighbours,
       max(list_sort(others)[1]) AS lowest
FROM (SELECT item, CAST(string_split(seen, ';') AS BIGINT[]) AS others FROM input)
GROUP BY item;
