package dev.driftless.agent.config;

import dev.driftless.core.SyncException;
import dev.driftless.jdbc.Database;
import java.util.AbstractMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The file's databases by name. Each is connected when it is first asked for. Thread-safe. */
public final class Databases implements AutoCloseable {
  /** So long, a failure to connect stands for all who ask. */
  private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(900);

  private final Map<String, Login> logins = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** One database of the file. */
  static final class Login implements Supplier<Database> {
    final String name;
    private final Setting urlAt;
    private final String url;
    private final @Nullable String user;
    private final @Nullable String password;
    private final Optional<Setting> schema;
    private @Nullable Database pool;
    private @Nullable Database database;
    private @Nullable SyncException failure;
    private long failedAt;
    private boolean closed;

    private Login(Section section) {
      name = section.at.name();
      urlAt = section.require("url");
      url = urlAt.url();
      user = section.get("user").map(Setting::exact).map(String::strip).orElse(null);
      password = section.get("password").map(Setting::exact).orElse(null);
      if (password != null) {
        section.at.file().secrets.add(password);
      }
      schema = section.get("schema");
      schema.ifPresent(Setting::text);
    }

    @Override
    public synchronized Database get() {
      if (closed) {
        throw new SyncException("The agent is stopping");
      }
      if (database == null) {
        Database whole = connect();
        database = schema.map(setting -> setting.as(whole::schema)).orElse(whole);
      }
      return database;
    }

    private Database connect() {
      if (pool != null) {
        return pool;
      }
      if (failure == null || System.nanoTime() - failedAt > REST_NANOS) {
        try {
          pool = urlAt.blame(() -> Database.connect(url, user, password));
          return pool;
        } catch (SyncException e) {
          failure = new SyncException("Database " + name + ": " + e.getMessage(), e);
          failedAt = System.nanoTime();
        }
      }
      throw failure;
    }

    private synchronized void close() {
      closed = true;
      if (pool != null) {
        pool.close();
      }
    }
  }

  Databases(Section file) {
    for (Setting entry : file.entries("databases")) {
      if (logins.put(entry.name(), new Login(entry.section(Form.DATABASE, "url"))) != null) {
        throw entry.mistake(entry.name() + " is there twice");
      }
    }
  }

  Login named(Setting name) {
    return Optional.ofNullable(logins.get(name.text()))
        .orElseThrow(() -> name.notAmong(logins.keySet(), "database of this file"));
  }

  /** Connects to the database that a command names. */
  public Database get(String name) {
    Login login = logins.get(name);
    if (login == null) {
      throw new Mistake(
          "\"%s\" is no database of the file. %s"
              .formatted(name, Spelling.advice(name, logins.keySet())));
    }
    return login.get();
  }

  /** All of them. Looking one up connects to no other. */
  public Map<String, Database> asMap() {
    return new AbstractMap<>() {
      @Override
      public Set<String> keySet() {
        return logins.keySet();
      }

      @Override
      public int size() {
        return logins.size();
      }

      @Override
      public @Nullable Database get(Object name) {
        Login login = logins.get(String.valueOf(name));
        return login == null ? null : login.get();
      }

      @Override
      public Set<Map.Entry<String, Database>> entrySet() {
        Map<String, Database> all = new LinkedHashMap<>();
        logins.forEach((name, login) -> all.put(name, login.get()));
        return all.entrySet();
      }
    };
  }

  @Override
  public void close() {
    logins.values().forEach(Login::close);
  }
}
