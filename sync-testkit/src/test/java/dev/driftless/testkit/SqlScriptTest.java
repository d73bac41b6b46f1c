package dev.driftless.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class SqlScriptTest {
  @Test
  void followsMySqlDelimitersEscapesAndVersionComments() {
    String script =
        """
        -- it's; a comment
        /*!40000 SET a=1--1 */;
        SELECT 'a\\';b';
        DELIMITER $$
        BEGIN x; # don't
        END$$
        DELIMITER ;
        """;

    assertThat(SqlScript.split(script, Engine.MYSQL))
        .containsExactly("/*!40000 SET a=1--1 */", "SELECT 'a\\';b'", "BEGIN x; # don't\nEND");
  }

  @Test
  void keepsDollarQuotesWholeAndTurnsCopyIntoInserts() {
    String script =
        """
        DO $x$ a; $$ ' $x$;
        COPY empty (a) FROM stdin;
        \\.
        COPY t (a, b, c) FROM stdin;
        it's;\\n\t\\N\t
        \\.
        SELECT '\\';
        """;

    assertThat(SqlScript.split(script, Engine.POSTGRESQL))
        .containsExactly(
            "DO $x$ a; $$ ' $x$",
            "INSERT INTO t (a, b, c) VALUES (E'it''s;\\n',NULL,E'')",
            "SELECT '\\'");
  }

  @Test
  void refusesAScriptThatIsCutShort() {
    assertThatThrownBy(() -> SqlScript.split("SELECT 'a", Engine.SQLITE))
        .hasMessageContaining("ends before a closing '");
  }
}
