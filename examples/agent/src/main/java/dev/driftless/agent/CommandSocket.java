package dev.driftless.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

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
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.logging.Logger;

/**
 * The Unix socket at which a running agent takes the commands of other processes with its file.
 * Only it knows its last errors, and only it can resync a pipeline that it follows, as it never
 * lets go of that lease. The socket is in a folder that is its user's alone.
 */
final class CommandSocket implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(CommandSocket.class.getName());
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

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
      Path temporary, Path file, Function<List<String>, Reply> commands) {
    try {
      Path folder = folder(temporary);
      createPrivate(folder);
      requireOwn(folder, temporary);
      Path socket = socket(folder, file);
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

  /** Has the agent that runs this file carry out a command, if there is such an agent. */
  static Optional<Reply> call(Path temporary, Path file, List<String> arguments) {
    Path folder = folder(temporary);
    Path socket = socket(folder, file);
    try {
      if (!Files.exists(socket)) {
        return Optional.empty();
      }
      requireOwn(folder, temporary);
    } catch (IOException e) {
      return Optional.empty();
    }
    return connect(socket).map(channel -> ask(channel, arguments));
  }

  private static Reply ask(SocketChannel channel, List<String> arguments) {
    try (channel) {
      write(channel, arguments);
      List<String> reply = read(channel);
      return new Reply(Integer.parseInt(reply.get(0)), reply.get(1), reply.get(2));
    } catch (IOException e) {
      throw new SyncException("The running agent stopped before it answered", e);
    }
  }

  private void accept(Function<List<String>, Reply> commands) {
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

  private static void answer(SocketChannel channel, Function<List<String>, Reply> commands) {
    try (channel) {
      Reply reply = commands.apply(read(channel));
      write(channel, List.of(Integer.toString(reply.exit()), reply.out(), reply.err()));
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

  private static Path folder(Path temporary) {
    return temporary.resolve("driftless-" + System.getProperty("user.name").replaceAll("\\W", "_"));
  }

  /**
   * A link to the file's folder leads to the same agent. The file itself may be a link that moves.
   */
  private static Path socket(Path folder, Path file) {
    Path absolute = file.toAbsolutePath();
    try {
      absolute = absolute.resolveSibling(".").toRealPath().resolve(absolute.getFileName());
    } catch (IOException e) {
      // Reading the file will say what is wrong.
    }
    UUID digest = UUID.nameUUIDFromBytes(absolute.toString().getBytes(UTF_8));
    return folder.resolve(Long.toHexString(digest.getMostSignificantBits()));
  }

  private static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static void createPrivate(Path folder) throws IOException {
    try {
      if (isPosix(folder)) {
        Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
      } else {
        Files.createDirectory(folder);
      }
    } catch (FileAlreadyExistsException e) {
      // Whose it is, is checked next.
    }
  }

  /** A new file tells who this process is, also where its user has no name. */
  private static void requireOwn(Path folder, Path temporary) throws IOException {
    Path own = Files.createTempFile(temporary, "driftless", null);
    try {
      if (!Files.getOwner(folder, NOFOLLOW_LINKS).equals(Files.getOwner(own))
          || (isPosix(folder)
              && !Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS).equals(PRIVATE))) {
        throw new IOException(folder + " is not this user's alone");
      }
    } finally {
      Files.delete(own);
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
