package dev.driftless.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.driftless.agent.host.Parallel;
import dev.driftless.core.SyncException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.stream.Stream;

/**
 * The Unix socket at which a running agent takes the commands of other processes with its file.
 * Only it knows its last errors, and only it can resync a pipeline that it follows, as it never
 * lets go of that lease.
 */
final class CommandSocket implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(CommandSocket.class.getName());

  record Request(List<String> arguments, Map<String, String> environment) {}

  /** What a command has printed, and its exit code. */
  record Reply(int exit, String out, String err) {}

  private final Path socket;
  private final ServerSocketChannel server;

  private CommandSocket(Path socket, ServerSocketChannel server) {
    this.socket = socket;
    this.server = server;
  }

  /** Starts answering, unless another agent does so for this file. */
  static Optional<CommandSocket> listen(
      Path temporary, Path file, Function<Request, Optional<Reply>> commands) {
    try {
      Path socket = new SocketFolder(temporary).prepare(file);
      Optional<SocketChannel> other = connect(socket);
      if (other.isPresent()) {
        other.get().close();
        return Optional.empty();
      }
      Files.deleteIfExists(socket);
      CommandSocket listening =
          new CommandSocket(
              socket,
              ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                  .bind(UnixDomainSocketAddress.of(socket)));
      Parallel.run(() -> listening.accept(commands));
      return Optional.of(listening);
    } catch (IOException | UnsupportedOperationException e) {
      LOG.warning("Other commands will reach this agent only through its state store: " + e);
      return Optional.empty();
    }
  }

  /** Has the agent that runs this file carry out a command, if there is one and it agrees. */
  static Optional<Reply> call(Path temporary, Path file, Request request) {
    return new SocketFolder(temporary)
        .find(file)
        .flatMap(CommandSocket::connect)
        .flatMap(channel -> ask(channel, request));
  }

  private static Optional<Reply> ask(SocketChannel channel, Request request) {
    try (channel) {
      write(channel, request.arguments());
      write(
          channel,
          request.environment().entrySet().stream()
              .flatMap(variable -> Stream.of(variable.getKey(), variable.getValue()))
              .toList());
      List<String> reply = read(channel);
      return reply.isEmpty()
          ? Optional.empty()
          : Optional.of(new Reply(Integer.parseInt(reply.get(0)), reply.get(1), reply.get(2)));
    } catch (IOException e) {
      throw new SyncException("The running agent stopped before it answered", e);
    }
  }

  private void accept(Function<Request, Optional<Reply>> commands) {
    try {
      while (true) {
        SocketChannel channel = server.accept();
        Parallel.run(() -> answer(channel, commands));
      }
    } catch (IOException e) {
      if (server.isOpen()) {
        LOG.warning("This agent takes no more commands: " + e);
        close();
      }
    }
  }

  private static void answer(SocketChannel channel, Function<Request, Optional<Reply>> commands) {
    try (channel) {
      List<String> arguments = read(channel);
      Map<String, String> environment = new HashMap<>();
      for (Iterator<String> pairs = read(channel).iterator(); pairs.hasNext(); ) {
        environment.put(pairs.next(), pairs.next());
      }
      write(
          channel,
          commands
              .apply(new Request(arguments, environment))
              .map(reply -> List.of(Integer.toString(reply.exit()), reply.out(), reply.err()))
              .orElse(List.of()));
    } catch (IOException e) {
      LOG.fine("A command did not wait for its answer: " + e);
    }
  }

  private static void write(SocketChannel channel, List<String> texts) throws IOException {
    DataOutputStream out = new DataOutputStream(Channels.newOutputStream(channel));
    out.writeInt(texts.size());
    for (String text : texts) {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  private static List<String> read(SocketChannel channel) throws IOException {
    DataInputStream in = new DataInputStream(Channels.newInputStream(channel));
    List<String> texts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      texts.add(new String(bytes, UTF_8));
    }
    return texts;
  }

  /** Empty if nobody listens, as at the socket of an agent that was killed. */
  private static Optional<SocketChannel> connect(Path socket) {
    try {
      return Optional.of(SocketChannel.open(UnixDomainSocketAddress.of(socket)));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  @Override
  public void close() {
    try (server) {
      Files.deleteIfExists(socket);
    } catch (IOException e) {
      LOG.fine("The socket stays behind: " + e);
    }
  }
}
