package dev.driftless.transport.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.core.Row;
import dev.driftless.core.TableSchema;
import dev.driftless.core.value.Bytes;
import dev.driftless.core.value.Field;
import dev.driftless.core.value.Misfit;
import dev.driftless.core.value.Utf8;
import dev.driftless.transport.internal.Addresses;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.regex.Pattern;

/** A URL in whose path and query {@code {column}} stands for a row's value. Immutable. */
final class UrlTemplate {
  private static final Pattern PLACE = Pattern.compile("\\{([^{}]+)}");
  private static final Pattern FIXED_SERVER = Pattern.compile("[^/]*//[^/?{}]+([/?].*)?");

  private final String template;
  private final URI sample;

  UrlTemplate(String text) {
    template = text.strip();
    try {
      sample = Addresses.require(new URI(PLACE.matcher(template).replaceAll("x")));
    } catch (URISyntaxException e) {
      // The cause quotes the URL, which can hold a token.
      throw new IllegalArgumentException(
          "The URL is not valid: " + e.getReason() + " near index " + e.getIndex());
    }
    if (!FIXED_SERVER.matcher(template).matches()) {
      throw new IllegalArgumentException(
          "A column can stand in the path and query of a URL, but not in its host");
    }
  }

  boolean isPerRow() {
    return PLACE.matcher(template).find();
  }

  void requireColumns(TableSchema table) {
    PLACE.matcher(template).results().forEach(place -> table.indexOf(place.group(1)));
  }

  String shown() {
    return Addresses.shown(sample);
  }

  /**
   * The URL for a page, which has one row if the URL needs one.
   *
   * @throws Misfit if a value would make it the URL of something else
   */
  URI of(JsonPage page) {
    return isPerRow()
        ? URI.create(
            PLACE.matcher(template).replaceAll(place -> value(page.rows().get(0), place.group(1))))
        : sample;
  }

  private static String value(Row row, String column) {
    Field field = row.field(row.schema().indexOf(column));
    Bytes text = field.isNull() ? new Bytes(0) : JsonRows.putPlain(field, new Bytes(32));
    String value = Utf8.decode(text.array(), 0, text.size());
    if (value.isEmpty() || value.equals(".") || value.equals("..")) {
      throw new Misfit(
          Misfit.BAD_VALUE,
          "column " + column + ": NULL, empty text and dots alone cannot be part of a URL");
    }
    return URLEncoder.encode(value, UTF_8).replace("+", "%20").replace("*", "%2A");
  }
}
