"""Makes static/samples/resnet-activations.npy. Its argument is scikit-image's `data` folder.

The sample is the input of the first batch norm in ResNet-50's first stage, for four photographs
that are in the public domain or under CC0.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from transformers import AutoModel

PHOTOGRAPHS = ["astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg"]
IMAGENET_MEAN = [0.485, 0.456, 0.406]
IMAGENET_STD = [0.229, 0.224, 0.225]

images = [Image.open(Path(sys.argv[1]) / name).convert("RGB") for name in PHOTOGRAPHS]
pixels = np.stack([ImageOps.fit(image, (224, 224)) for image in images]) / 255
batch = torch.tensor((pixels - IMAGENET_MEAN) / IMAGENET_STD).float().permute(0, 3, 1, 2)
model = AutoModel.from_pretrained("microsoft/resnet-50")
convolution = model.get_submodule("encoder.stages.0.layers.0.layer.0.convolution")
with torch.no_grad():
    activations = convolution(model.embedder(batch))
np.save("static/samples/resnet-activations.npy", activations.half().contiguous().numpy())
