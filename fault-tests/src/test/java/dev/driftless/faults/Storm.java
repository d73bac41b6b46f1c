package dev.driftless.faults;

import dev.driftless.faults.Fault.Reach;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Deals faults to a rig while the writers are busy. The seed fixes the order of the cards, and the
 * choices of the faults and the writers, but not how threads and processes take turns.
 */
final class Storm {
  private static final int AT_ONCE_ON_SCENARIOS = 5;
  private static final Duration LONGEST_SINGLE_DECK = Duration.ofMinutes(4);

  record Card(Fault fault, Scenario scenario) {}

  final Map<Card, Integer> hits = new ConcurrentHashMap<>();

  private final Rig rig;
  private final Random random;
  private final Map<Reach, Queue<Card>> decks =
      Map.of(
          Reach.RIG, new ConcurrentLinkedQueue<>(), Reach.SCENARIO, new ConcurrentLinkedQueue<>());

  Storm(Rig rig, long seed) {
    this.rig = rig;
    this.random = new Random(seed);
  }

  /** Every fault with every scenario that it suits. */
  List<Card> allCards() {
    return Stream.of(Fault.values())
        .flatMap(fault -> rig.scenarios.stream().filter(fault.suits).map(s -> new Card(fault, s)))
        .toList();
  }

  /** Plays until each of these cards has hit. */
  void playOnce(List<Card> cards) {
    cards.forEach(card -> decks.get(card.fault.reach).add(card));
    blow(LONGEST_SINGLE_DECK, List.of(), reach -> decks.get(reach).poll());
  }

  /**
   * Plays all cards for so long, and shuffles them anew as they run out.
   *
   * @param spared the children that are not to be killed
   */
  void playFor(Duration time, List<Child> spared) {
    blow(time, spared, this::draw);
  }

  /** A few cards that cannot hit at present must not hold up the next deck. */
  private synchronized Card draw(Reach reach) {
    Queue<Card> deck = decks.get(reach);
    if (deck.size() < 10) {
      List<Card> cards = new ArrayList<>(allCards());
      Collections.shuffle(cards, random);
      cards.stream().filter(card -> card.fault.reach == reach).forEach(deck::add);
    }
    return deck.remove();
  }

  private void blow(Duration time, List<Child> spared, Function<Reach, Card> dealer) {
    long end = System.nanoTime() + time.toNanos();
    List<Threads.Work> players = new ArrayList<>();
    for (int i = 0; i <= AT_ONCE_ON_SCENARIOS; i++) {
      Reach reach = i == 0 ? Reach.RIG : Reach.SCENARIO;
      Random choices = new Random(random.nextLong());
      players.add(
          () -> {
            for (Card card; end - System.nanoTime() > 0 && (card = dealer.apply(reach)) != null; ) {
              play(card, new Strike(rig, card.scenario, choices, spared));
            }
          });
    }
    AtomicBoolean blowing = new AtomicBoolean(true);
    Random forWriters = new Random(random.nextLong());
    Threads.together(
        List.of(
            () -> rig.writers.keepBusy(forWriters, blowing::get),
            () -> {
              try {
                Threads.together(players);
              } finally {
                blowing.set(false);
              }
            }));
  }

  /** A card that misses goes under its deck. */
  private void play(Card card, Strike strike) throws Exception {
    rig.journal.note("trying " + card.fault + " on " + card.scenario);
    boolean hit = card.fault.injection.inject(strike);
    rig.journal.note((hit ? "hit " : "missed ") + card.fault + " on " + card.scenario);
    if (hit) {
      hits.merge(card, 1, Integer::sum);
    } else {
      decks.get(card.fault.reach).add(card);
      Thread.sleep(100);
    }
  }
}
