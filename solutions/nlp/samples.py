"""Small made-up data sets that can be worked by hand."""

from random import Random

_SLOTS = {
    "thing": ["language", "music", "science", "poetry", "history", "coffee", "nature", "jazz", "chess", "theatre"],
    "people": ["students", "children", "teachers", "critics", "tourists", "writers", "friends", "parents", "artists"],
    "good": ["awesome", "great", "wonderful", "brilliant", "lovely", "popular", "amazing", "serious", "interesting"],
    "like": ["like", "love", "enjoy", "need", "discuss", "prefer", "praise", "adore", "want"],
}
_SENTENCES = [
    "{thing} is {good}",
    "{thing} and {people}",
    "{people} and {thing}",
    "{people} {like} {thing}",
    "{people} are {good}",
    "{good} {thing}",
    "{good} {people} {like} {thing}",
    "{people} {like} {good} {thing}",
    "{people} {like} {good} {people}",
    "{good} {thing} is {good}",
    "{thing} is for {people}",
]
_GENRES = {
    "action": ["fast", "furious", "shoot", "chase", "fight", "explosion"],
    "comedy": ["fun", "joke", "silly", "laugh", "witty", "prank"],
    "romance": ["love", "couple", "kiss", "wedding", "tender", "letters"],
    "horror": ["scream", "dark", "ghost", "blood", "creepy", "cellar"],
    "fantasy": ["magic", "dragon", "quest", "sword", "wizard", "castle"],
    "western": ["horse", "sheriff", "desert", "duel", "saloon", "gold"],
    "mystery": ["clue", "twist", "alibi", "secret", "suspect", "poison"],
}


def draw_corpus(rng: Random) -> list[str]:
    """Four or five short English sentences, one of them twice, in at most eight words.

    >>> from random import Random
    >>> corpus = draw_corpus(Random(1))
    >>> len(corpus) in (4, 5), len(corpus) - len(set(corpus))
    (True, 1)
    """
    while True:
        words = {slot: rng.choice(choices) for slot, choices in _SLOTS.items()}
        corpus = [sentence.format(**words) for sentence in rng.sample(_SENTENCES, rng.choice([3, 3, 4]))]
        corpus.append(corpus[0])
        rng.shuffle(corpus)
        tokens = " ".join(corpus).split()
        if len(tokens) <= 16 and 5 <= len(set(tokens)) <= 8:
            return corpus


def draw_reviews(rng: Random) -> list[tuple[str, str]]:
    """Five to seven (genre, keywords) of three genres, in at most 25 tokens of 7 to 9 words.

    >>> from random import Random
    >>> len(NaiveBayes(draw_reviews(Random(1))).labels)
    3
    """
    while True:
        genres = rng.sample(sorted(_GENRES), 3)
        own = {genre: rng.sample(_GENRES[genre], 3) for genre in genres}
        shared = [word for words in own.values() for word in words]
        sizes = rng.choice([(2, 2, 1), (3, 1, 1), (3, 2, 1), (3, 2, 1), (3, 2, 2), (4, 2, 1)])
        reviews = [
            (genre, " ".join(rng.choices(own[genre] * 3 + shared, k=rng.randint(3, 5))))
            for genre, size in zip(genres, sizes, strict=True)
            for _ in range(size)
        ]
        rng.shuffle(reviews)
        tokens = " ".join(text for _, text in reviews).split()
        if len(tokens) <= 25 and len(set(tokens)) >= 7:
            return reviews
