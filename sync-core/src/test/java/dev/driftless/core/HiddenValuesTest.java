package dev.driftless.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.driftless.core.value.Kind;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HiddenValuesTest extends PipelineFixture {
  private static final Mask HASH = Mask.keyedHash(new byte[16]);
  private static final TableSchema USERS =
      TableSchema.named("users")
          .column("email", Kind.TEXT)
          .column("note", Kind.TEXT)
          .column("pay", Kind.INT32)
          .identifiedBy("email");

  private final FakeTable users =
      new FakeTable(
          USERS,
          IntStream.range(0, 6)
              .mapToObj(i -> USERS.row("secret" + i, "secret note", "secret pay"))
              .toList());

  private PipelineBuilder masking(LoadMode mode, UnaryOperator<TableRules> more) {
    return intoTarget(loading(mode, users))
        .table("users", t -> t.mask("email", HASH).mask("note", HASH))
        .table("users", more);
  }

  private static String logged(Throwable failure) {
    StringWriter text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  @ParameterizedTest
  @EnumSource(names = {"KEEP", "REPLACE"})
  void neitherStateNorRejectsHoldAnUnmaskedValue(LoadMode mode) {
    target.rejects = row -> true;
    SyncReport report = run(masking(mode, t -> t.exclude("pay")).continueOnErrors(6));

    assertThat(report.rejects())
        .hasSize(6)
        .map(r -> r.key() + r.reason() + r.row().toMap())
        .noneMatch(text -> text.contains("secret"));
    assertThat(String.join("", target.store.everythingStored))
        .contains("check failed")
        .doesNotContain("secret");
    assertThat(report.notices())
        .singleElement()
        .asString()
        .contains("users is loaded in one piece");
  }

  @Test
  void aMappingsFailureShowsWhereButNoValue() {
    SyncException failure =
        failure(
            masking(
                LoadMode.KEEP,
                t -> t.map(row -> row.with("pay", Integer.parseInt(row.getString("note"))))));

    assertThat(logged(failure))
        .contains("a row of users", "NumberFormatException", "Integer.parseInt")
        .doesNotContain("secret");
  }

  @Test
  void aValueThatAMaskCannotTakeIsNotShown() {
    assertThat(logged(failure(masking(LoadMode.KEEP, t -> t.mask("pay", Mask.roundTo(1000))))))
        .contains("roundTo(1000) cannot apply to column pay")
        .doesNotContain("secret");
  }

  @Test
  void aDeletionCarriesTheMaskedKeyAndNothingElse() {
    Row user = users.rows.get(0);
    run(
        intoTarget(feed.unit(user, user.asDeletion()))
            .table(
                "users",
                t -> t.mask("email", HASH).map(row -> row.with("note", "gone").with("pay", 0))));

    assertThat(target.applied)
        .hasSize(2)
        .map(row -> row.toMap().toString())
        .noneMatch(text -> text.contains("secret"));
    assertThat(target.table("users")).isEmpty();
  }
}
