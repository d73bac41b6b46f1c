package dev.driftless.agent.config;

import dev.driftless.core.PageSize;
import dev.driftless.core.PipelineBuilder;
import dev.driftless.core.StateStore;
import dev.driftless.core.Transport;
import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.transport.HttpTransport;
import dev.driftless.transport.Spool;
import dev.driftless.transport.json.JsonTransport;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Where a pipeline delivers, in what pages, and where it keeps its state.
 *
 * @param label names it without any secret
 */
record Destination(String label, boolean isSpool, Consumer<PipelineBuilder> attach) {
  /** How a row is written. */
  enum Mode {
    UPSERT,
    INSERT,
    INSERT_IF_ABSENT
  }

  static Destination of(Section pipeline, Databases databases) {
    Section to = pipeline.require("to").section(Form.DESTINATION, "database");
    Setting kind = to.oneOf("database", "receiver", "api", "spool");
    PageSize pages =
        new Steps<PageSize>(pipeline)
            .with("pageRows", Quantities::count, (size, rows) -> new PageSize(rows, size.bytes()))
            .with("pageBytes", Quantities::bytes, (size, bytes) -> new PageSize(size.rows(), bytes))
            .applyTo(PageSize.DEFAULT);
    if (kind.name().equals("database")) {
      Supplier<JdbcWriter> writer = writer(to, databases);
      return new Destination(
          databases.named(kind).name,
          false,
          builder -> builder.to(writer.get().pageRows(pages.rows()).pageBytes(pages.bytes())));
    }
    Transport transport =
        switch (kind.name()) {
          case "receiver" -> receiver(kind, to);
          case "api" -> api(kind, to, pipeline);
          default -> Spool.in(kind.path());
        };
    Supplier<StateStore> state = state(pipeline, databases);
    return new Destination(
        transport.destination(),
        transport instanceof Spool,
        builder -> builder.to(transport).pageSize(pages.rows(), pages.bytes()).state(state.get()));
  }

  static Supplier<JdbcWriter> writer(Section to, Databases databases) {
    Databases.Login database = databases.named(to.require("database"));
    Steps<JdbcWriter> steps =
        new Steps<JdbcWriter>(to)
            .with("mode", mode -> mode.choice(Mode.class), Destination::inMode)
            .when("createMissingTables", JdbcWriter::createMissingTables)
            .with("softDelete", Setting::text, JdbcWriter::softDelete)
            .when("allowRounding", JdbcWriter::allowRounding);
    return () -> steps.applyTo(JdbcWriter.into(database.get()));
  }

  private static JdbcWriter inMode(JdbcWriter writer, Mode mode) {
    return switch (mode) {
      case UPSERT -> writer.upsert();
      case INSERT -> writer.insert();
      case INSERT_IF_ABSENT -> writer.insertIfAbsent();
    };
  }

  private static Transport receiver(Setting url, Section to) {
    URI uri = Quantities.uri(url);
    String key = Keys.one(to.require("key"));
    return new Steps<HttpTransport>(to)
        .with("timeout", Quantities::duration, HttpTransport::timeout)
        .applyTo(url.blame(() -> HttpTransport.to(uri, key)));
  }

  private static Transport api(Setting url, Section to, Section pipeline) {
    Map<String, String> headers = new LinkedHashMap<>();
    to.entries("headers").forEach(header -> headers.put(header.name(), header.secret()));
    JsonTransport api =
        new Steps<JsonTransport>(to)
            .when("gzip", JsonTransport::gzip)
            .with("timeout", Quantities::duration, JsonTransport::timeout)
            .applyTo(url.blame(() -> JsonTransport.to(Quantities.uri(url))));
    return new Steps<JsonTransport>(pipeline)
        .with("pageRows", Quantities::count, JsonTransport::pageRows)
        .with("pageBytes", Quantities::bytes, JsonTransport::pageBytes)
        .applyTo(api.headers(request -> headers));
  }

  private static Supplier<StateStore> state(Section pipeline, Databases databases) {
    Optional<Setting> state = pipeline.get("state");
    if (state.isEmpty()) {
      throw pipeline.at.mistake(
          pipeline.at.name()
              + " needs state, with a folder or a database in which to remember what it has sent");
    }
    Setting place = state.get().section(Form.STATE).oneOf("folder", "database");
    if (place.name().equals("folder")) {
      StateStore folder = StateStore.directory(place.path());
      return () -> folder;
    }
    Databases.Login database = databases.named(place);
    return () -> database.get().stateStore();
  }
}
