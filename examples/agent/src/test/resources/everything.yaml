# Each key of the file, at least once.
x-writer: &writer
  database: dwh
  createMissingTables: true

databases:
  erp:
    url: jdbc:postgresql://erp.example.com/erp
    user: sync
    password: ${KEY}
    schema: sales
  dwh: jdbc:sqlite:dwh.db

pipelines:
  mixed:
    from: {database: erp}
    to:
      <<: *writer
      mode: upsert
      softDelete: gone
      allowRounding: true
    allTables: true
    strategy: full-load
    cron: 0 2 * * *
    zone: Europe/Berlin
    pageRows: 5000
    pageBytes: 1MiB
    continueOnErrors: 10
    keepDeleted: true
    tables:
      orders:
        strategy: watermark
        watermark: [created_at, updated_at]
        lookBack: 10m
        lookBackRows: 50
        syncDeletes: {every: 1h}
        every: 1m
        probe: {rule: max, database: erp, table: orders, column: id, every: 10s, timeout: 5s}
      lines:
        strategy: watermark
        watermark: id
        syncDeletes: {cron: "@daily", zone: UTC}
        cron: "*/5 * * * *"
        zone: Pacific/Auckland
      customers:
        strategy: row-hashes
        attributes: [name]
        query: SELECT * FROM people
        where: id > 0
        identifiedBy: id
        select: [id, name, born, salary, phone]
        exclude: phone
        renameTo: dim_customer
        renameColumns: {born: birth_year}
        masks:
          name: {keyedHash: "${KEY}"}
          born: {cutTo: year}
          salary: {roundTo: 100}
          phone: to-null
      items: {strategy: row-hashes, hashingFile: items.json}
  push:
    from: erp
    to: {receiver: "https://hq.example.com/", key: "${KEY}", timeout: 30s}
    state: {database: erp}
    every: 1m
    probe: {query: SELECT 1, between: "22:00-06:00", zone: UTC}
    tables: [orders, {lines: {where: id > 0}}]
  post:
    from: erp
    to: {api: "https://shop.example.com/in", headers: {Authorization: "Bearer ${KEY}"}, gzip: true}
    state: {folder: state}
    tables: orders
  fill: {from: erp, to: {spool: spool}, state: {folder: state}, tables: orders}
  drain: {from: {spool: spool}, to: *writer}

receivers:
  branches: {listen: 8443, senders: {north: ["${KEY}", "${KEY}"]}, tables: [orders], to: dwh}

nodes:
  HQ:
    database: erp
    tables: {orders: both}
    onConflict: parent-wins
    description: Head office
    keyRange: [1, 999]
    listen: 0.0.0.0:8444
    url: https://hq.example.com/
    children:
      NZ: {key: "${KEY}", description: Auckland, delay: 5s, recordsPerRequest: 100, keyRange: [1000, 1999]}
  NZ: {database: dwh, parent: "https://hq.example.com/", key: "${KEY}", blind: false, createMissingTables: true}

monitor: 8080
