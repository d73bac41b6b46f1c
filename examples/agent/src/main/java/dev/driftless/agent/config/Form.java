package dev.driftless.agent.config;

import java.util.List;

/** The keys of each kind of section. The JSON Schema has a definition of the same name for each. */
enum Form {
  FILE("databases pipelines receivers nodes monitor"),
  DATABASE("url user password schema"),
  PIPELINE(
      "from to tables allTables strategy every cron zone probe pageRows pageBytes"
          + " continueOnErrors keepDeleted state"),
  SOURCE("database spool"),
  DESTINATION(
      "database mode createMissingTables softDelete allowRounding receiver key api headers gzip"
          + " timeout spool"),
  TABLE(
      "strategy query where identifiedBy watermark lookBack lookBackRows syncDeletes attributes"
          + " hashingFile every cron zone probe select exclude masks renameTo renameColumns"),
  MASK("keyedHash roundTo cutTo"),
  SCHEDULE("every cron zone"),
  PROBE("rule database table column query every timeout between zone"),
  STATE("database folder"),
  RECEIVER("listen senders tables to"),
  NODE(
      "database parent key tables onConflict description keyRange blind createMissingTables listen"
          + " url children"),
  CHILD("key description delay recordsPerRequest keyRange");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  final List<String> keys;

  Form(String keys) {
    this.keys = List.of(keys.split(" "));
  }

  /** Whether a stray word in it can be part of a password that YAML has cut at a comma. */
  boolean holdsSecrets() {
    return keys.stream().anyMatch(List.of("password", "key", "keyedHash")::contains);
  }
}
