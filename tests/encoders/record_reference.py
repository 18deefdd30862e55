"""Write reference.json and the tiny checkpoints, with torch and transformers.

Those are not dependencies, so run this file in an environment of its own that has them.
"""

import json
from pathlib import Path

import torch
import transformers as hf
from safetensors.torch import save_file

HERE = Path(__file__).parent
TEXTS = ["def sign_payload(secret, body): ...", "Parcels are held for seven days.", "Café"]
QUESTIONS = ["How long is a parcel held?", "Who founded the company?"]
TITLE, SENTENCES = "Lockers: Rules.", ["Doors open with a code.", "A parcel is held for 7 days."]
CLAIMS = ["Parcels stay for a week.", "Doors need no code.", "Codes have 6 digits.", "It is held."]
SIZES = {"vocab_size": 20, "hidden_size": 8, "intermediate_size": 12, "num_hidden_layers": 2}
SIZES |= {"num_attention_heads": 2, "layer_norm_eps": 1e-7, "num_labels": 3}
TINY = {
    "bert": hf.BertConfig(**SIZES, max_position_embeddings=40),
    "roberta": hf.RobertaConfig(**SIZES, max_position_embeddings=42),
    "deberta": hf.DebertaV2Config(
        **SIZES,
        pooler_hidden_size=8,
        position_buckets=16,
        relative_attention=True,
        position_biased_input=False,
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
    ),
}


def rounded(tensor):
    return tensor.double().round(decimals=4).tolist()


def embeddings():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    tokenizer, model = hf.AutoTokenizer.from_pretrained(name), hf.AutoModel.from_pretrained(name)
    means = (model(**tokenizer(text, return_tensors="pt"))[0][0].mean(0) for text in TEXTS)
    return {text: rounded(mean / mean.norm()) for text, mean in zip(TEXTS, means, strict=True)}


def answers():
    name = "deepset/tinyroberta-squad2"
    tokenizer = hf.AutoTokenizer.from_pretrained(name)
    model = hf.AutoModelForQuestionAnswering.from_pretrained(name)
    for question in QUESTIONS:
        encoded = tokenizer(question, " ".join([TITLE, *SENTENCES]), return_tensors="pt")
        output = model(**encoded)
        spans = (output.start_logits[0, :, None] + output.end_logits[0]).triu()
        first = encoded.char_to_token(len(TITLE) + 1, sequence_index=1)
        tokens = range(first, len(spans) - 1)
        start, end = max(((a, b) for a in tokens for b in tokens if a <= b), key=spans.__getitem__)
        second = len(TITLE) + len(SENTENCES[0]) + 2
        yield {
            "given": [question, TITLE, SENTENCES],
            "position": int(encoded.token_to_chars(start).start >= second),
            "margin": rounded(spans[start, end] - spans[0, 0]),
        }


def inferences():
    name = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    tokenizer = hf.AutoTokenizer.from_pretrained(name)
    model = hf.AutoModelForSequenceClassification.from_pretrained(name).float()
    for claim in CLAIMS:
        given = [" ".join(SENTENCES), claim]
        logits = model(**tokenizer(*given, return_tensors="pt")).logits[0]
        yield {"given": given, "probabilities": rounded(logits.softmax(0))}


def classifier(family):
    model = hf.AutoModelForSequenceClassification.from_config(TINY[family]).eval()
    for parameter in model.parameters():
        parameter += torch.randn_like(parameter) * (0.5 if parameter.ndim > 1 else 0.1)
    save_file(model.state_dict(), HERE / f"{family}.safetensors")
    batch = [torch.randint(2, 20, (length,)).tolist() for length in (40, 7)]
    segments = [[int(family == "bert" and at > 3) for at in range(len(ids))] for ids in batch]
    logits = [
        rounded(model(torch.tensor([ids]), token_type_ids=torch.tensor([types])).logits[0])
        for ids, types in zip(batch, segments, strict=True)
    ]
    return {"batch": batch, "segments": segments, "logits": logits}


if __name__ == "__main__":
    torch.manual_seed(0)
    torch.set_grad_enabled(False)
    reference = {
        "embeddings": embeddings(),
        "answers": list(answers()),
        "classifiers": {family: classifier(family) for family in TINY},
        "inferences": list(inferences()),
    }
    (HERE / "reference.json").write_text(json.dumps(reference) + "\n", encoding="utf-8")
