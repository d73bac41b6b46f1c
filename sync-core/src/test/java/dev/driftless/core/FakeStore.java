package dev.driftless.core;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A directory store whose commits and leases can be made to fail. */
final class FakeStore implements StateStore {
  final List<String> everythingStored = new CopyOnWriteArrayList<>();
  final AtomicInteger keepAlives = new AtomicInteger();
  volatile Runnable beforeCommit = () -> {};
  volatile Runnable afterCommit = () -> {};
  volatile Runnable beforeView = () -> {};
  volatile boolean leaseLost;
  private final StateStore real;

  FakeStore(Path folder) {
    real = StateStore.directory(folder);
  }

  @Override
  public Optional<Lease> acquire(String pipeline, Duration term) {
    return real.acquire(pipeline, term).map(Held::new);
  }

  @Override
  public StateView view(String pipeline) {
    StateView view = real.view(pipeline);
    return new StateView() {
      @Override
      public byte[] get(String space, byte[] key) {
        beforeView.run();
        return view.get(space, key);
      }

      @Override
      public List<StateEntry> scan(String space, byte[] after, int limit) {
        return view.scan(space, after, limit);
      }
    };
  }

  private final class Held implements Lease {
    private final Lease lease;

    Held(Lease lease) {
      this.lease = lease;
    }

    @Override
    public StateTransaction begin() {
      return new Transaction(lease.begin());
    }

    @Override
    public boolean renew() {
      return !leaseLost;
    }

    @Override
    public void close() {
      lease.close();
    }
  }

  final class Transaction implements StateTransaction {
    final List<Runnable> joined = new ArrayList<>();
    private final StateTransaction state;

    Transaction(StateTransaction state) {
      this.state = state;
    }

    @Override
    public byte[] get(String space, byte[] key) {
      return state.get(space, key);
    }

    @Override
    public List<StateEntry> scan(String space, byte[] after, int limit) {
      return state.scan(space, after, limit);
    }

    @Override
    public void put(String space, List<StateEntry> entries) {
      entries.forEach(
          e ->
              everythingStored.add(
                  new String(e.key(), ISO_8859_1) + new String(e.value(), ISO_8859_1)));
      state.put(space, entries);
    }

    @Override
    public void remove(String space, List<byte[]> keys) {
      state.remove(space, keys);
    }

    @Override
    public void clear(String space) {
      state.clear(space);
    }

    @Override
    public boolean compareAndSet(String space, byte[] key, byte[] expected, byte[] value) {
      everythingStored.add(new String(value, ISO_8859_1));
      return state.compareAndSet(space, key, expected, value);
    }

    @Override
    public void keepAlive() {
      keepAlives.incrementAndGet();
    }

    @Override
    public void commit() {
      beforeCommit.run();
      if (leaseLost) {
        throw new SyncException("The lease is lost");
      }
      state.commit();
      joined.forEach(Runnable::run);
      afterCommit.run();
    }

    @Override
    public void close() {
      state.close();
    }
  }
}
