package dev.driftless.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.jdbc.Database;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the Java of {@code docs/spark.md}, which needs servers and a cluster. */
class SparkPageTest extends Route {
  private static final Pattern JAVA = Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL);
  private static final String FRAME =
      """
      import dev.driftless.core.*;
      import dev.driftless.hashing.*;
      import dev.driftless.jdbc.*;
      import dev.driftless.spark.*;
      import java.io.Serializable;
      import java.util.function.Predicate;
      import org.apache.spark.SparkContext;
      public class Page {
        public static void run(SparkContext context, Database erp, Database dwh) {
      %s
        }
      }
      """;

  @Test
  void theCodeCompilesAndRuns(LoopbackSpark spark, @TempDir Path folder) throws Exception {
    String stock = "CREATE TABLE stock (id int PRIMARY KEY, quantity int)";
    source.execute(
        stock,
        "INSERT INTO stock VALUES (1, 12), (2, 3)",
        "CREATE TABLE orders (id int PRIMARY KEY, total numeric)",
        "INSERT INTO orders VALUES (1, 12.50)",
        "CREATE TABLE customers (id int PRIMARY KEY, country text)",
        "INSERT INTO customers VALUES (1, 'NZ'), (2, 'AU')");
    target.execute(stock, "INSERT INTO stock VALUES (1, 0), (3, 0)");
    String code =
        JAVA.matcher(Files.readString(Path.of("../docs/spark.md")))
            .results()
            .map(block -> block.group(1))
            .collect(Collectors.joining());
    String page = Files.writeString(folder.resolve("Page.java"), FRAME.formatted(code)).toString();
    String classPath = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", classPath, page))
        .isZero();
    spark.context.addJar(spark.jar(folder.toString()));

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      loader
          .loadClass("Page")
          .getMethod("run", SparkContext.class, Database.class, Database.class)
          .invoke(null, spark.context, from, into);
    }

    assertSame("orders", "stock");
    assertThat(target.query("SELECT country FROM customers")).containsExactly(List.of("NZ"));
  }
}
