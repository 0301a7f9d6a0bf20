package org.ulmus.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.ulmus.Ulmus;
import org.ulmus.files.ProblemFile;
import org.ulmus.io.WriteException;
import org.ulmus.model.Model;
import org.ulmus.train.TrainSettings;
import org.ulmus.train.TrainingCancelledException;
import picocli.CommandLine.Model.CommandSpec;

/** {@code ulmus train}. */
final class TrainCommand extends ProblemCommand {
  /** How long the shutdown hook waits for the checkpoint to be written after Ctrl-C. */
  private static final int SHUTDOWN_TIMEOUT_SECONDS = 60;

  @Override
  public CommandSpec createSpec() {
    return createProblemSpec(
        "Train a Runge-Kutta PINN. With --save, Ctrl-C writes a checkpoint.",
        List.of(
            "train heat.yaml --save heat.ulm --plot loss.png --show loss",
            "train heat.yaml --resume heat.ulm --set train.steps=200"),
        Option.RESUME);
  }

  @Override
  public int run(Ulmus ulmus, Arguments arguments, Console console) throws IOException {
    Thread trainingThread = Thread.currentThread();
    CountDownLatch finished = new CountDownLatch(1);
    Thread hook = new Thread(() -> interruptAndAwait(trainingThread, finished));
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      return super.run(ulmus, arguments, console);
    } catch (CancellationException e) {
      // An interrupted thread cannot write to a file channel.
      Thread.interrupted();
      console.endProgress();
      Optional<Path> file = arguments.getPath(Option.SAVE);
      if (file.isPresent() && e instanceof TrainingCancelledException cancelled) {
        saveCheckpoint(cancelled.checkpoint(), file.get(), console);
      }
      return Main.NOT_CONVERGED;
    } finally {
      console.flush();
      finished.countDown();
    }
  }

  /** Prints a write failure itself, because the JVM halts as soon as this command returns. */
  private static void saveCheckpoint(Model checkpoint, Path file, Console console)
      throws IOException {
    try {
      checkpoint.save(file);
      console.err().println("Interrupted. Resume from the checkpoint with --resume " + file);
    } catch (WriteException e) {
      console.printError(String.valueOf(e.getMessage()));
    }
  }

  private static void interruptAndAwait(Thread trainingThread, CountDownLatch finished) {
    try {
      if (finished.getCount() > 0) {
        trainingThread.interrupt();
        finished.await(SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  Timed.Computation<Model> createComputation(Ulmus ulmus, ProblemFile file, Arguments arguments)
      throws IOException {
    Optional<Path> checkpoint = arguments.getPath(Option.RESUME);
    TrainSettings settings =
        checkpoint.isPresent()
            ? file.trainSettings().resuming(ulmus.load(checkpoint.get()))
            : file.trainSettings();
    return () -> ulmus.train(file.problem(), settings);
  }
}
