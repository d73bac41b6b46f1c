package dev.driftless.core.internal;

import dev.driftless.core.ChangeSink;
import dev.driftless.core.ChangeStream;
import dev.driftless.core.Checkpoint;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream whose units have the latest change of each row, and that knows its checkpoint already.
 */
public record NetChanges(String id, Consumer<ChangeSink> body) implements ChangeStream {
  @Override
  public void read(@Nullable Checkpoint from, ChangeSink sink) {
    body.accept(sink);
  }

  @Override
  public boolean hasNetChanges() {
    return true;
  }
}
