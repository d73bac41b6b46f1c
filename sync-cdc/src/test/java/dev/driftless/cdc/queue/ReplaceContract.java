package dev.driftless.cdc.queue;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite's REPLACE removes rows without firing their delete trigger. */
abstract class ReplaceContract extends Contract {
  ReplaceContract(Setup setup) {
    super(setup);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(v)",
        "(v COLLATE NOCASE, n)",
        "(lower(v) DESC, n + 1)",
        "(v) WHERE n > 0",
        "(substr(v, 1, 1)) WHERE n > 0 AND id < 100",
        "(lower(v)) WHERE #t.n > 0"
      })
  void aRowThatIsReplacedThroughAnIndexIsDeleted(String index) {
    both("CREATE TABLE #t (id int PRIMARY KEY, v text, n int)");
    source.execute(
        "CREATE UNIQUE INDEX #i ON #t " + index,
        "INSERT INTO #t VALUES (1, 'a', 1), (2, 'b', 1), (3, 'c', 1)");
    sync("#t");
    source.execute(
        "INSERT OR REPLACE INTO #t VALUES (4, 'a', 1)",
        "UPDATE OR REPLACE #t SET v = 'b' WHERE id = 3");
    assertThat(drain("#t").deleted()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'d'", "d", "[d]", "(lower('D'))"})
  void aRowThatIsReplacedThroughADefaultIsDeleted(String fallback) {
    both("CREATE TABLE #t (id text PRIMARY KEY, v text NOT NULL DEFAULT " + fallback + " UNIQUE)");
    source.execute("INSERT INTO #t VALUES ('a', 'd'), ('b', 'e')");
    sync("#t");
    source.execute("INSERT OR REPLACE INTO #t VALUES ('c', NULL)");
    assertThat(drain("#t").deleted()).isEqualTo(1);
  }
}
