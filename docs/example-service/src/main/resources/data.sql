insert into products
select *
from (values
  ('kettle', 'Steel kettle', 1200),
  ('mug', 'Stoneware mug', 350),
  ('spoon', 'Teaspoon', 20),
  ('tea', 'Assam tea', 250),
  ('teapot', 'Glass teapot', 700)) as seed
where not exists (select 1 from products);
