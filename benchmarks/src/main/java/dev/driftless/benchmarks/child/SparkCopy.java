package dev.driftless.benchmarks.child;

import dev.driftless.core.Pipeline;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.FullLoad;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.spark.SparkCluster;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * Copies {@code orders} in a Spark session that is up already, with one task slot for each core.
 * Argument: the number of partitions for Spark's own JDBC copy, or none for Driftless.
 */
public final class SparkCopy {
  private static final Endpoint FROM = Endpoint.fromEnvironment(Endpoint.SOURCE);
  private static final Endpoint TO = Endpoint.fromEnvironment(Endpoint.TARGET);

  private SparkCopy() {}

  public static void main(String[] args) throws Exception {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.ui.enabled", "false")
            .config("spark.log.level", "WARN")
            .config("spark.sql.session.timeZone", "UTC")
            .getOrCreate()) {
      // Neither contestant pays for the start of Spark's scheduler or of its SQL engine.
      spark.range(1000).count();
      Rehearsal.time(() -> args.length == 0 ? load(spark) : copy(spark, args[0]));
    }
  }

  private static long load(SparkSession spark) {
    try (Database source = Database.connect(FROM.url(), FROM.user(), FROM.password());
        Database target = Database.connect(TO.url(), TO.user(), TO.password());
        Pipeline pipeline =
            Pipeline.named("spark")
                .from(FullLoad.of(source.table("orders")).on(SparkCluster.of(spark.sparkContext())))
                .to(JdbcWriter.into(target))
                .build()) {
      return pipeline.runOnce().rejected();
    }
  }

  private static long copy(SparkSession spark, String partitions) throws SQLException {
    try (Connection source = FROM.connect();
        Statement statement = source.createStatement();
        ResultSet bounds = statement.executeQuery("SELECT min(id), max(id) FROM orders")) {
      bounds.next();
      spark
          .read()
          .format("jdbc")
          .options(options(FROM, "prepareThreshold=-1"))
          .option("partitionColumn", "id")
          .option("lowerBound", bounds.getLong(1))
          .option("upperBound", bounds.getLong(2))
          .option("numPartitions", partitions)
          .option("fetchsize", 10_000)
          .load()
          .write()
          .format("jdbc")
          .options(options(TO, "reWriteBatchedInserts=true"))
          .option("batchsize", 10_000)
          .mode("append")
          .save();
    }
    return 0;
  }

  private static Map<String, String> options(Endpoint database, String tuning) {
    return Map.of(
        "url",
        database.url() + "?" + tuning,
        "user",
        database.user(),
        "password",
        database.password(),
        "dbtable",
        "orders");
  }
}
