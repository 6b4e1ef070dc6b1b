from conceptbag.artifacts import load_record
from conceptbag.corpora.vocabularies.vocabulary import Vocabulary
from conceptbag.io.jobs import job
from conceptbag.learn.fold_models import FoldModels
from conceptbag.models.fitting.in_study import StudyTexts, candidate_model
from conceptbag.models.saving.saved_form import save_model
from conceptbag.represent.bag import Bag
from conceptbag.represent.features import Features
from conceptbag.represent.text_map import TextMap
from conceptbag.settings.representation import Representation
from conceptbag.splitting.stratified import Split
from conceptbag.text.tokens import read_description

with job(snakemake) as settings:
    representation = Representation(**settings["representation"])
    features = Features.load(snakemake.input.features)
    source: TextMap | str = representation.model
    spec = None
    if representation.kind == "encoder":
        spec = load_record(snakemake.input.embeddings[0], ["encoder_spec"])["encoder_spec"]
    else:
        tokenizer = read_description(snakemake.input.tokens)["tokenizer"]
        source = TextMap.of(
            tokenizer, Bag.load(snakemake.input.bow[0]), representation, features.feature_map
        )
    fitted, split = FoldModels.load(snakemake.input.models), Split.load(snakemake.input.split)
    vocabulary = next(map(Vocabulary.load, snakemake.input.vocabulary), None)
    thresholds, beta = settings["thresholds"], settings["beta"]
    corpora = [snakemake.input.corpus, *snakemake.input.prebuild]
    texts = StudyTexts.load(corpora, snakemake.input.tokens)
    model = candidate_model(
        source, features, fitted, split, thresholds, texts, vocabulary, spec, beta
    )
    save_model(snakemake.output[0], model)
