package dev.driftless.agent.host;

import dev.driftless.agent.config.Secrets;
import dev.driftless.agent.config.Spelling;
import dev.driftless.core.Reject;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** A JSON object in the making. What is absent becomes null, and a duration its seconds. */
public final class Json {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  public Json put(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  public Json putAll(Json more) {
    fields.putAll(more.fields);
    return this;
  }

  /** Each has its key, and none of the row's other values. */
  public static List<Json> rejects(List<Reject> rejects, Secrets secrets) {
    return rejects.stream()
        .map(
            reject ->
                new Json()
                    .put("table", reject.table())
                    .put("key", reject.key())
                    .put("column", reject.column())
                    .put("sqlState", reject.sqlState())
                    .put("reason", secrets.hide(reject.redactedReason()))
                    .put("replayable", reject.replayable()))
        .toList();
  }

  /** A probe's values as text, since JSON's numbers do not hold them all. */
  public static List<@Nullable String> probeValues(List<@Nullable Object> values) {
    return values.stream()
        .<@Nullable String>map(
            value ->
                value instanceof byte[] bytes
                    ? HexFormat.of().formatHex(bytes)
                    : value == null ? null : value.toString())
        .toList();
  }

  @Override
  public String toString() {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = new JsonFactory().createGenerator(ObjectWriteContext.empty(), text)) {
      write(this, out);
    }
    return text.toString();
  }

  private static void write(@Nullable Object value, JsonGenerator out) {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Json object) {
      out.writeStartObject();
      object.fields.forEach((name, field) -> write(field, out.writeName(name)));
      out.writeEndObject();
    } else if (value instanceof Collection<?> items) {
      out.writeStartArray();
      items.forEach(item -> write(item, out));
      out.writeEndArray();
    } else if (value instanceof Optional<?> optional) {
      write(optional.orElse(null), out);
    } else if (value instanceof OptionalLong optional) {
      write(optional.stream().boxed().findAny(), out);
    } else if (value instanceof OptionalDouble optional) {
      write(optional.stream().boxed().findAny(), out);
    } else if (value instanceof Duration time) {
      out.writeNumber(BigDecimal.valueOf(time.toMillis(), 3));
    } else if (value instanceof Number number) {
      out.writeNumber(number.toString());
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else {
      out.writeString(value instanceof Enum<?> constant ? Spelling.of(constant) : value.toString());
    }
  }
}
